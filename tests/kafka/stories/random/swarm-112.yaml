# swarm --drillable --scenario 112
cluster: {brokers: 4, racks: 4, controllers: {count: 3, combined: true}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[4, 1, 2]], rate: 100/s, record.size: 100B}
  - {name: clicks, assignment: [[3, 1]], rate: 70/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[4, 2, 1], [1, 4, 2], [3, 1, 4]], rate: 2/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: stop, at: 38s, broker: [4], for: 2s}
  - {kind: crash, at: 35s, broker: [4], for: 24s}
  - {kind: set, at: 42s, config: {min.insync.replicas: 1}}
  - {kind: crash, at: 42s, broker: [1, 4], for: 17s}
duration: 85s
