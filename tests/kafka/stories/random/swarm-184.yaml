# swarm --drillable --scenario 184
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 0
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 4], [1, 4]], rate: 80/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 1, 2], [2, 3, 4], [4, 3, 1]], rate: 4/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: crash, at: 19s, broker: [3, 2], for: 33s}
  - {kind: stop, at: 40s, broker: [1, 2], for: 39s}
  - {kind: isolate, at: 10s, broker: [1], from: [brokers, controllers], for: 11s}
  - {kind: power_loss, at: 13s, broker: [4], for: 28s}
duration: 105s
