# swarm --drillable --scenario 139
cluster: {brokers: 2, racks: 2, controllers: {count: 3, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2]], rate: 100/s, record.size: 100B}
  - {name: clicks, assignment: [[2, 1], [1, 2], [2, 1]], rate: 50/s, record.size: 100B}
faults:
  - {kind: power_loss, at: 39s, broker: [1], for: 6s}
  - {kind: crash, at: 18s, broker: [2], for: 10s}
duration: 71s
