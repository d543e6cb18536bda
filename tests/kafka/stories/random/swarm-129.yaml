# swarm --drillable --scenario 129
cluster: {brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 4], [7, 6], [3, 5], [3, 6], [2, 7], [3, 4], [1, 5], [2, 3],
      [3, 2], [5, 1], [5, 3], [7, 5], [6, 3], [1, 5], [7, 5], [7, 5],
      [7, 6], [2, 1], [6, 5], [2, 4], [7, 1], [4, 2], [6, 2], [2, 7],
      [5, 2], [2, 7], [5, 4], [5, 2], [5, 6], [3, 6], [7, 4], [6, 1],
      [6, 4], [6, 1], [2, 6]], rate: 350/s, record.size: 100B}
faults:
  - {kind: crash, at: 33s, broker: [1, 2], for: 30s}
  - {kind: stop, at: 38s, broker: [7], for: 21s}
  - {kind: disk_loss, at: 27s, broker: [1], for: 8s}
duration: 89s
