# swarm --drillable --scenario 138
cluster: {brokers: 6, racks: 6, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 2], [5, 1], [6, 2], [4, 5], [5, 4], [4, 3], [3, 5], [3, 2],
      [4, 1], [4, 6], [6, 1], [6, 3], [4, 1], [4, 6], [5, 4], [6, 2],
      [3, 5], [5, 3], [3, 5], [3, 6]], rate: 200/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[4, 2, 3], [1, 2, 6], [6, 2, 1]], rate: 40/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest, group.protocol: consumer}
faults:
  - {kind: power_loss, at: 39s, broker: [3], for: 9s}
  - {kind: isolate, at: 34s, broker: [6], from: [clients], for: 11s}
duration: 74s
