# swarm --drillable --scenario 99
cluster: {brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 3, 1], [7, 6, 1], [4, 1, 2], [1, 7, 6], [3, 4, 2], [5, 6, 1], [5, 4, 6], [6, 3, 2],
      [3, 4, 1], [4, 5, 7], [4, 6, 5], [6, 3, 4], [7, 3, 4], [1, 5, 3], [2, 7, 1], [6, 3, 2],
      [7, 1, 5], [4, 6, 3], [1, 4, 5], [3, 6, 4], [4, 6, 7], [2, 6, 1], [5, 7, 6], [6, 4, 3],
      [6, 1, 7]], rate: 250/s, record.size: 100B}
  - {name: clicks, assignment: [[5, 4, 6]], rate: 20/s, record.size: 100B}
faults:
  - {kind: crash, at: 33s, controller: 1, for: 44s}
  - {kind: reassign, at: 30s, assignment: {orders/1: [6, 1, 2]}}
duration: 103s
