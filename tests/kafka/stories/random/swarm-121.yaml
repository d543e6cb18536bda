# swarm --drillable --scenario 121
cluster: {brokers: 2, racks: 2, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1], [2, 1]], rate: 100/s, record.size: 100B}
  - {name: clicks, assignment: [[1, 2]], rate: 70/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 22s, broker: [1], for: 35s}
  - {kind: pause, at: 36s, broker: [2, 1], for: 29s}
  - {kind: crash, at: 42s, broker: [2], for: 17s}
  - {kind: stop, at: 19s, broker: [2], for: 6s}
duration: 91s
