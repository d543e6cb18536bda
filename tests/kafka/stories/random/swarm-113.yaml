# swarm --drillable --scenario 113
cluster: {brokers: 2, racks: 2, controllers: {count: 3, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2], [2, 1], [1, 2]], rate: 100/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 28s, broker: [1], for: 40s}
  - {kind: rolling_restart, at: 28s, broker: [1, 2], for: 6s}
duration: 94s
