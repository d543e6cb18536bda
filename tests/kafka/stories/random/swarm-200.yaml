# swarm --drillable --scenario 200
cluster: {version: "3.9", mode: zookeeper, brokers: 3, racks: 3, controllers: {count: 3, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2], [3, 1]], rate: 60/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[1, 2, 3], [1, 2, 3], [1, 2, 3]], rate: 4/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: power_loss, at: 7s, broker: [3], for: 36s}
  - {kind: power_loss, at: 35s, broker: [1], for: 11s}
  - {kind: stop, at: 29s, broker: [3], for: 29s}
  - {kind: pause, at: 29s, broker: [1], for: 10s}
duration: 84s
