# swarm --drillable --scenario 123
cluster: {brokers: 6, racks: 6, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 0
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[6, 3, 1], [1, 6, 4], [3, 5, 6], [6, 3, 1], [5, 2, 6], [2, 5, 1], [6, 4, 2], [6, 5, 2],
      [6, 1, 3], [6, 4, 5], [6, 5, 2], [6, 3, 1], [4, 6, 5], [1, 6, 3], [5, 2, 1], [3, 4, 2],
      [4, 5, 1], [1, 5, 3]], rate: 180/s, record.size: 100B}
faults:
  - {kind: crash, at: 23s, controller: 1, for: 29s}
  - {kind: rolling_restart, at: 6s, broker: [3, 6, 4, 1], for: 4s}
  - {kind: crash, at: 21s, broker: [5], for: 10s}
duration: 104s
