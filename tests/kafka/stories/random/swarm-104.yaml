# swarm --drillable --scenario 104
cluster: {brokers: 2, racks: 2, controllers: {count: 3, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2]], rate: 40/s, record.size: 100B}
  - {name: clicks, assignment: [[2, 1]], rate: 90/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 1], [2, 1], [1, 2]], rate: 2/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest, group.protocol: consumer}
faults:
  - {kind: crash, at: 10s, broker: [2, 1], for: 20s}
  - {kind: set, at: 35s, config: {min.insync.replicas: 2}}
  - {kind: reassign, at: 39s, assignment: {orders/0: [2]}}
  - {kind: stop, at: 39s, broker: [2], for: 43s}
duration: 108s
