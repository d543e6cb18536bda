# swarm --drillable --scenario 88
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 3, 4], [1, 2, 3]], rate: 100/s, record.size: 100B}
  - {name: clicks, assignment: [[3, 4, 2], [1, 4, 2]], rate: 80/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 3, 4], [4, 3, 1], [1, 2, 3]], rate: 4/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: crash, at: 32s, broker: [1], for: 11s}
  - {kind: reassign, at: 45s, assignment: {orders/0: [3]}}
  - {kind: isolate, at: 23s, broker: [2], from: [brokers], for: 4s}
duration: 71s
