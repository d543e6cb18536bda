# swarm --drillable --scenario 111
cluster: {brokers: 6, racks: 6, controllers: {count: 3, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[6, 2, 4], [6, 3, 4], [1, 2, 5], [3, 2, 6], [2, 3, 4], [5, 2, 4], [5, 4, 3], [1, 5, 2],
      [6, 4, 1], [5, 3, 1], [4, 6, 5], [3, 5, 1], [4, 3, 1], [5, 1, 4], [5, 1, 2], [4, 6, 2],
      [4, 3, 6], [3, 4, 6], [5, 2, 1], [4, 3, 5], [3, 6, 4], [6, 2, 3], [6, 4, 1], [3, 5, 4],
      [4, 1, 2], [4, 5, 3]], rate: 260/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 30s, broker: [2], for: 37s}
  - {kind: isolate, at: 11s, broker: [3], from: [brokers], for: 44s}
duration: 93s
