# swarm --drillable --scenario 92
cluster: {brokers: 3, racks: 3, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 3, 1]], rate: 70/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[1, 2, 3], [2, 1, 3], [2, 1, 3]], rate: 2/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest, group.protocol: consumer}
faults:
  - {kind: disk_loss, at: 27s, broker: [2], for: 11s}
  - {kind: power_loss, at: 45s, broker: [1], for: 24s}
duration: 95s
