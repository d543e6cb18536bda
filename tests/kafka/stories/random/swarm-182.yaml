# swarm --drillable --scenario 182
cluster: {brokers: 3, racks: 3, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 1, 2], [1, 2, 3], [2, 3, 1]], rate: 90/s, record.size: 100B}
  - {name: clicks, assignment: [[3, 2]], rate: 30/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 1, 2], [1, 3, 2], [2, 3, 1]], rate: 6/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 3
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest, group.protocol: consumer}
faults:
  - {kind: crash, at: 19s, broker: [1], for: 14s}
  - {kind: stop, at: 36s, broker: [2], for: 17s}
duration: 79s
