# swarm --drillable --scenario 136
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2, 4], [1, 3, 4], [3, 2, 1]], rate: 50/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[1, 3, 2], [2, 1, 4], [1, 2, 4]], rate: 6/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: crash, at: 25s, broker: [1], for: 45s}
  - {kind: reassign, at: 23s, assignment: {orders/2: [2, 1]}}
  - {kind: stop, at: 37s, broker: [2], for: 29s}
duration: 96s
