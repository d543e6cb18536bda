# swarm --drillable --scenario 140
cluster: {version: "3.9", mode: zookeeper, brokers: 3, racks: 3, controllers: {count: 3, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 2, 1], [2, 1, 3]], rate: 20/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 1, 2], [3, 1, 2], [2, 1, 3]], rate: 4/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: disk_loss, at: 43s, broker: [3, 1], for: 2s}
  - {kind: power_loss, at: 43s, broker: [1], for: 22s}
  - {kind: isolate, at: 24s, broker: [1], from: [clients], for: 4s}
duration: 91s
