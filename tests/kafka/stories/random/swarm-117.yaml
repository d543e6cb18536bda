# swarm --drillable --scenario 117
cluster: {brokers: 6, racks: 6, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 5], [5, 6], [2, 3], [6, 4], [1, 5], [3, 5], [3, 6], [6, 5],
      [2, 3], [6, 3], [6, 3], [5, 4], [4, 6], [5, 4], [6, 5], [5, 4],
      [2, 1], [1, 2], [5, 1], [5, 4], [3, 2], [6, 4], [6, 2], [1, 2],
      [4, 6], [2, 4], [5, 1], [5, 3], [1, 4], [1, 3], [4, 6], [6, 2],
      [2, 1], [4, 5], [3, 6], [6, 2]], rate: 360/s, record.size: 100B}
  - {name: clicks, assignment: [[4, 2, 6]], rate: 20/s, record.size: 100B}
faults:
  - {kind: crash, at: 21s, broker: [1], for: 45s}
  - {kind: crash, at: 40s, broker: [3], for: 5s}
  - {kind: rolling_restart, at: 29s, broker: [2, 4, 3, 1], for: 4s}
duration: 127s
