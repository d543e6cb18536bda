# swarm --drillable --scenario 114
cluster: {brokers: 6, racks: 6, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[4, 5], [4, 1], [2, 1], [5, 4], [4, 1], [1, 5], [5, 3], [5, 3],
      [1, 4], [6, 3], [6, 1], [1, 4], [6, 2], [2, 6], [4, 2], [1, 4],
      [4, 3], [3, 6], [2, 3], [1, 2], [2, 3], [4, 1], [6, 1], [3, 2],
      [6, 2], [3, 4], [3, 4], [2, 3]], rate: 280/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[5, 1, 4], [4, 5, 1], [1, 2, 3]], rate: 56/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: power_loss, at: 14s, broker: [5], for: 25s}
  - {kind: crash, at: 27s, broker: [1], for: 20s}
  - {kind: power_loss, at: 44s, broker: [3, 6], for: 24s}
  - {kind: isolate, at: 6s, broker: [2], from: [controllers], for: 33s}
duration: 94s
