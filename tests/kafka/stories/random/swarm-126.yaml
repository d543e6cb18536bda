# swarm --drillable --scenario 126
cluster: {brokers: 6, racks: 6, controllers: {count: 3, combined: true}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 3], [3, 1], [4, 1], [5, 4], [3, 5], [2, 3], [2, 5], [2, 6],
      [4, 6], [1, 6], [3, 5], [2, 4], [4, 3], [5, 4], [1, 6], [1, 4],
      [3, 4], [2, 1], [2, 1], [6, 4], [6, 3]], rate: 210/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[6, 2, 5], [3, 6, 5], [1, 4, 6]], rate: 42/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 3
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: stop, at: 9s, broker: [1], for: 16s}
  - {kind: isolate, at: 39s, broker: [1], from: [brokers, controllers], for: 24s}
duration: 89s
