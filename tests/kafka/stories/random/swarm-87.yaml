# swarm --drillable --scenario 87
cluster: {brokers: 6, racks: 6, controllers: {count: 3, combined: true}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[4, 6], [1, 3], [1, 2], [6, 1], [6, 3], [2, 5], [5, 3], [6, 2],
      [3, 2], [1, 5], [4, 5], [6, 1], [5, 1], [5, 1], [4, 5], [5, 4],
      [6, 5], [5, 6], [2, 3], [6, 5], [4, 3], [4, 2], [1, 6], [6, 2]], rate: 240/s, record.size: 100B}
faults:
  - {kind: crash, at: 25s, broker: [3], for: 32s}
  - {kind: crash, at: 40s, broker: [1], for: 4s}
  - {kind: elect, at: 18s, type: unclean}
duration: 83s
