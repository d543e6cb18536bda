# swarm --drillable --scenario 82
cluster: {brokers: 2, racks: 2, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1]], rate: 90/s, record.size: 100B}
  - {name: clicks, assignment: [[1, 2], [1, 2]], rate: 50/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 1], [1, 2], [2, 1]], rate: 2/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest, group.protocol: consumer}
faults:
  - {kind: stop, at: 32s, broker: [1], for: 10s}
  - {kind: power_loss, at: 30s, broker: [2], for: 17s}
duration: 73s
