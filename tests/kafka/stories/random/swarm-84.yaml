# swarm --drillable --scenario 84
cluster: {brokers: 6, racks: 6, controllers: {count: 1, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 0
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 6, 3], [4, 2, 1], [3, 6, 4], [4, 3, 1], [1, 5, 6], [2, 4, 5], [1, 3, 4], [1, 2, 4],
      [1, 6, 5], [3, 6, 5], [2, 4, 3], [1, 5, 4], [1, 6, 5], [1, 5, 3], [1, 2, 4], [4, 5, 1],
      [2, 3, 5], [6, 1, 5], [1, 3, 5], [1, 5, 2]], rate: 200/s, record.size: 100B}
  - {name: clicks, assignment: [[5, 3, 6]], rate: 40/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[4, 6, 2], [6, 5, 3], [5, 6, 1]], rate: 40/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 3
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest, group.protocol: consumer}
faults:
  - {kind: stop, at: 15s, broker: [4, 6], for: 37s}
  - {kind: crash, at: 41s, broker: [2, 4], for: 31s}
duration: 98s
