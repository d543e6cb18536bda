# swarm --drillable --scenario 98
cluster: {brokers: 4, racks: 4, controllers: {count: 3, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 4], [2, 4], [1, 2]], rate: 30/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 4, 3], [1, 3, 4], [3, 1, 4]], rate: 6/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: crash, at: 28s, broker: [3], for: 14s}
  - {kind: disk_loss, at: 39s, broker: [3, 1], for: 21s}
duration: 86s
