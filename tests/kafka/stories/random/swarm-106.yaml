# swarm --drillable --scenario 106
cluster: {brokers: 3, racks: 3, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1, 3], [2, 3, 1], [1, 2, 3]], rate: 80/s, record.size: 100B}
  - {name: clicks, assignment: [[1, 2, 3]], rate: 50/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 1, 3], [1, 3, 2], [1, 2, 3]], rate: 6/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: power_loss, at: 14s, broker: [1], for: 8s}
  - {kind: elect, at: 29s, type: preferred}
  - {kind: pause, at: 15s, broker: [2], for: 37s}
duration: 78s
