# swarm --drillable --scenario 90
cluster: {version: "3.9", mode: zookeeper, brokers: 7, racks: 7, controllers: {count: 3, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: false
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 1], [7, 5], [6, 1], [6, 1], [6, 7], [7, 3], [4, 3], [1, 3],
      [3, 2], [5, 7], [5, 6], [1, 3], [7, 1], [3, 6], [4, 2], [1, 7],
      [1, 6], [4, 1], [4, 2], [7, 1], [7, 6], [2, 6], [6, 3], [1, 6],
      [2, 5], [4, 5], [5, 2], [2, 4], [7, 1], [5, 2], [6, 4], [6, 1],
      [2, 7], [1, 3], [7, 4]], rate: 350/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[7, 5, 1], [6, 4, 5], [7, 5, 3]], rate: 70/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: power_loss, at: 10s, broker: [7, 4], for: 5s}
  - {kind: stop, at: 18s, broker: [4], for: 45s}
  - {kind: set, at: 42s, config: {min.insync.replicas: 1}}
duration: 89s
