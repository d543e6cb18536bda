# swarm --drillable --scenario 116
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[4, 3, 2], [1, 2, 4]], rate: 20/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[1, 2, 3], [1, 2, 4], [1, 3, 2]], rate: 4/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: crash, at: 28s, controller: 1, for: 17s}
  - {kind: set, at: 24s, config: {unclean.leader.election.enable: true}}
  - {kind: rolling_restart, at: 44s, broker: [3, 2, 1, 4], for: 4s}
  - {kind: rolling_restart, at: 36s, broker: [3, 4, 1, 2], for: 6s}
duration: 142s
