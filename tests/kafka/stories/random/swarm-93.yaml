# swarm --drillable --scenario 93
cluster: {brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[7, 4], [4, 5], [7, 6], [5, 7], [7, 2], [5, 2], [3, 4], [4, 1],
      [4, 1], [6, 3], [5, 4], [3, 6], [2, 6], [5, 1], [2, 4], [3, 5],
      [4, 5], [2, 1], [7, 4], [3, 1], [3, 4], [3, 1], [7, 4], [3, 7],
      [1, 3]], rate: 250/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 24s, broker: [7], for: 36s}
  - {kind: isolate, at: 33s, controller: 1, for: 30s}
  - {kind: disk_loss, at: 30s, broker: [2], for: 38s}
duration: 94s
