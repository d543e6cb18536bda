# swarm --drillable --scenario 120
cluster: {version: "3.9", mode: zookeeper, brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: true
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 4, 1], [1, 2, 4], [4, 7, 3], [6, 7, 5], [4, 5, 7], [6, 5, 1], [7, 3, 2], [5, 7, 2],
      [1, 6, 4], [5, 1, 2], [1, 5, 6], [5, 3, 7], [5, 3, 6], [7, 2, 3], [6, 2, 4], [3, 5, 1],
      [6, 5, 4], [4, 3, 1], [3, 1, 5], [5, 1, 3]], rate: 200/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[7, 1, 4], [2, 1, 5], [1, 3, 2]], rate: 40/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: power_loss, at: 11s, broker: [3], for: 41s}
  - {kind: power_loss, at: 19s, broker: [6], for: 16s}
duration: 78s
