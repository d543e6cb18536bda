# swarm --drillable --scenario 132
cluster: {brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[5, 3], [7, 4], [4, 2], [2, 5], [5, 6], [7, 5], [3, 1], [4, 2],
      [5, 1], [7, 2], [7, 6], [2, 1], [3, 2], [2, 3], [3, 5], [5, 1],
      [5, 6], [5, 6], [3, 6], [5, 4], [5, 6], [4, 5], [6, 7], [2, 6],
      [4, 2], [3, 4], [1, 2], [4, 6], [5, 1], [4, 7], [3, 6], [7, 1],
      [3, 6]], rate: 330/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 7, 2], [4, 1, 5], [3, 4, 6]], rate: 66/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: stop, at: 45s, broker: [1], for: 15s}
  - {kind: rolling_restart, at: 32s, broker: [2, 4, 3, 6], for: 5s}
duration: 130s
