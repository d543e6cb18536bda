# swarm --drillable --scenario 131
cluster: {brokers: 4, racks: 4, controllers: {count: 3, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[4, 1, 3]], rate: 50/s, record.size: 100B}
  - {name: clicks, assignment: [[4, 2]], rate: 30/s, record.size: 100B}
faults:
  - {kind: stop, at: 9s, controller: 2, for: 16s}
  - {kind: crash, at: 34s, broker: [1, 2], for: 9s}
duration: 69s
