# swarm --drillable --scenario 100
cluster: {version: "3.9", mode: zookeeper, brokers: 3, racks: 3, controllers: {count: 3, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2], [2, 3], [3, 1]], rate: 100/s, record.size: 100B}
  - {name: clicks, assignment: [[3, 1]], rate: 80/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 3, 1], [2, 1, 3], [3, 2, 1]], rate: 6/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: stop, at: 13s, broker: [3, 2], for: 41s}
  - {kind: crash, at: 29s, broker: [2], for: 35s}
  - {kind: isolate, at: 18s, broker: [1], from: [brokers], for: 28s}
duration: 90s
