# swarm --drillable --scenario 192
cluster: {brokers: 6, racks: 6, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 3, 4], [3, 1, 2], [3, 4, 2], [1, 5, 2], [3, 6, 4], [4, 5, 2], [6, 3, 2], [6, 3, 4],
      [4, 6, 1], [5, 2, 4], [4, 5, 1], [6, 5, 1], [4, 6, 2], [3, 5, 6], [3, 4, 2], [6, 2, 4],
      [5, 6, 4], [3, 1, 4], [1, 5, 4], [6, 4, 3], [4, 6, 1], [5, 1, 4], [5, 6, 3], [3, 4, 6],
      [4, 2, 6], [4, 3, 5], [6, 1, 4], [2, 4, 5]], rate: 280/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[1, 2, 6], [1, 6, 5], [2, 6, 4]], rate: 56/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: power_loss, at: 37s, broker: [4], for: 41s}
  - {kind: power_loss, at: 13s, broker: [5], for: 3s}
  - {kind: stop, at: 14s, broker: [3], for: 20s}
  - {kind: crash, at: 12s, broker: [2], for: 9s}
duration: 104s
