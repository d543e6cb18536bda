# swarm --drillable --scenario 194
cluster: {brokers: 2, racks: 2, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2], [2, 1], [1, 2]], rate: 30/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 1], [1, 2], [2, 1]], rate: 6/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest, group.protocol: consumer}
faults:
  - {kind: power_loss, at: 34s, broker: [1], for: 40s}
  - {kind: isolate, at: 28s, broker: [1], from: [brokers, controllers, clients], for: 41s}
  - {kind: reassign, at: 25s, assignment: {orders/1: [2, 1]}}
duration: 100s
