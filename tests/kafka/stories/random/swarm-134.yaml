# swarm --drillable --scenario 134
cluster: {brokers: 3, racks: 3, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 3, 2]], rate: 90/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 1, 2], [1, 2, 3], [1, 2, 3]], rate: 2/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: crash, at: 14s, broker: [2], for: 34s}
  - {kind: elect, at: 38s, type: preferred}
  - {kind: reassign, at: 41s, assignment: {orders/0: [3, 2, 1]}}
  - {kind: crash, at: 34s, broker: [2], for: 31s}
duration: 91s
