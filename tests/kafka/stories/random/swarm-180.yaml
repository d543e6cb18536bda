# swarm --drillable --scenario 180
cluster: {version: "3.9", mode: zookeeper, brokers: 7, racks: 7, controllers: {count: 3, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[6, 5, 1], [7, 5, 4], [4, 2, 3], [5, 1, 6], [5, 3, 4], [5, 4, 2], [3, 2, 6], [7, 2, 1],
      [3, 1, 5], [3, 4, 2], [2, 6, 5], [4, 7, 1], [3, 7, 5], [5, 6, 3], [4, 2, 7], [7, 3, 4],
      [5, 1, 7], [1, 7, 4], [5, 7, 6], [4, 5, 7], [7, 4, 6], [6, 4, 5], [5, 7, 3], [6, 7, 5],
      [2, 4, 6], [4, 5, 7], [7, 2, 4], [4, 3, 1]], rate: 280/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[7, 3, 4], [2, 3, 7], [5, 6, 7]], rate: 56/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 3
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: power_loss, at: 45s, broker: [4], for: 4s}
  - {kind: power_loss, at: 21s, broker: [4, 5], for: 37s}
  - {kind: set, at: 8s, config: {min.insync.replicas: 2}}
  - {kind: power_loss, at: 43s, broker: [1], for: 35s}
duration: 104s
