# swarm --drillable --scenario 122
cluster: {brokers: 3, racks: 3, controllers: {count: 3, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 1, 2], [1, 3, 2]], rate: 70/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[1, 2, 3], [1, 3, 2], [2, 3, 1]], rate: 4/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest, group.protocol: consumer}
faults:
  - {kind: disk_loss, at: 40s, broker: [2], for: 11s}
  - {kind: power_loss, at: 9s, broker: [1], for: 16s}
  - {kind: set, at: 31s, config: {min.insync.replicas: 1}}
  - {kind: crash, at: 39s, broker: [2], for: 3s}
duration: 77s
