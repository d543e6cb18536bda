# swarm --drillable --scenario 189
cluster: {brokers: 7, racks: 7, controllers: {count: 3, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 0
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[5, 2, 4], [2, 1, 3], [2, 5, 4], [5, 4, 3], [2, 1, 3], [7, 1, 6], [3, 2, 6], [3, 7, 1],
      [1, 7, 4], [3, 7, 5], [6, 1, 4], [3, 4, 7], [3, 4, 5], [7, 2, 4], [7, 4, 3], [5, 6, 3],
      [3, 4, 5], [2, 6, 3], [7, 3, 6], [3, 1, 7], [4, 1, 2], [6, 3, 4], [7, 6, 2], [4, 6, 5],
      [6, 7, 4], [2, 1, 5], [4, 3, 2], [3, 1, 7], [7, 1, 2], [2, 6, 1]], rate: 300/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 17s, broker: [5, 2], for: 35s}
  - {kind: stop, at: 5s, broker: [2], for: 36s}
  - {kind: crash, at: 17s, broker: [1], for: 39s}
  - {kind: stop, at: 5s, broker: [6], for: 22s}
duration: 82s
