# swarm --drillable --scenario 183
cluster: {brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[7, 4], [1, 2], [3, 2], [5, 7], [6, 5], [1, 2], [4, 7], [7, 4],
      [6, 7], [7, 1], [6, 5], [5, 2], [7, 1], [7, 3], [5, 7], [3, 5],
      [7, 1], [3, 7], [1, 5], [4, 2], [3, 7], [4, 3], [3, 5], [4, 2],
      [4, 3], [4, 1], [2, 1]], rate: 270/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 41s, broker: [2], for: 23s}
  - {kind: crash, at: 15s, broker: [5], for: 3s}
  - {kind: crash, at: 5s, controller: 1, for: 14s}
duration: 90s
