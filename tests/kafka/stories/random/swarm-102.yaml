# swarm --drillable --scenario 102
cluster: {brokers: 6, racks: 6, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 6, 5], [6, 1, 2], [5, 1, 2], [5, 1, 6], [5, 3, 4], [4, 2, 5], [2, 6, 1], [3, 6, 5],
      [1, 4, 5], [3, 2, 6], [4, 2, 5], [1, 5, 3], [3, 6, 4], [5, 3, 2], [2, 1, 6], [4, 1, 6],
      [5, 1, 3], [5, 2, 4], [2, 4, 6]], rate: 190/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 2, 6], [2, 6, 3], [5, 3, 4]], rate: 38/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 3
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: disk_loss, at: 42s, broker: [2, 1], for: 38s}
  - {kind: power_loss, at: 18s, broker: [2], for: 38s}
  - {kind: power_loss, at: 21s, broker: [2, 3], for: 22s}
duration: 106s
