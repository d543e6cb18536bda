# swarm --drillable --scenario 188
cluster: {brokers: 3, racks: 3, controllers: {count: 3, combined: true}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 3, 1]], rate: 30/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[1, 2, 3], [1, 2, 3], [1, 3, 2]], rate: 2/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: crash, at: 33s, broker: [1, 2], for: 16s}
  - {kind: disk_loss, at: 36s, broker: [3], for: 37s}
  - {kind: isolate, at: 28s, broker: [3], from: [clients], for: 24s}
duration: 99s
