# swarm --drillable --scenario 124
cluster: {brokers: 3, racks: 3, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 3], [3, 2]], rate: 70/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 3, 1], [1, 2, 3], [3, 1, 2]], rate: 4/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: crash, at: 38s, controller: 1, for: 32s}
  - {kind: isolate, at: 36s, broker: [2], from: [controllers], for: 25s}
  - {kind: pause, at: 12s, controller: 1, for: 22s}
duration: 96s
