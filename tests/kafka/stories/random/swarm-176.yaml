# swarm --drillable --scenario 176
cluster: {brokers: 3, racks: 3, controllers: {count: 1, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1], [1, 2]], rate: 70/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 3, 1], [3, 1, 2], [3, 2, 1]], rate: 4/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest, group.protocol: consumer}
faults:
  - {kind: crash, at: 36s, broker: [3], for: 45s}
  - {kind: elect, at: 18s, type: unclean}
  - {kind: crash, at: 6s, controller: 1, for: 26s}
  - {kind: power_loss, at: 12s, broker: [2], for: 21s}
duration: 107s
