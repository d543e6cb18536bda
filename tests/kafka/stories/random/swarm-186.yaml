# swarm --drillable --scenario 186
cluster: {brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 3, 4], [4, 2, 5], [1, 6, 3], [6, 3, 4], [6, 2, 4], [3, 1, 4], [5, 7, 4], [7, 3, 2],
      [1, 7, 3], [4, 7, 1], [5, 1, 2], [5, 2, 6], [3, 2, 5], [7, 4, 3], [7, 5, 6], [1, 2, 7],
      [5, 7, 3], [1, 4, 2], [5, 4, 2], [6, 7, 5], [3, 7, 4], [6, 4, 7], [7, 4, 2], [5, 3, 4],
      [6, 5, 3], [2, 6, 5], [7, 6, 3], [5, 6, 2], [2, 5, 3], [4, 1, 2], [2, 6, 7], [1, 2, 4],
      [7, 4, 2], [1, 2, 7], [6, 2, 3]], rate: 350/s, record.size: 100B}
  - {name: clicks, assignment: [[7, 2, 5]], rate: 80/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[4, 5, 7], [1, 6, 4], [5, 1, 2]], rate: 70/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest, group.protocol: consumer}
faults:
  - {kind: power_loss, at: 20s, broker: [6], for: 32s}
  - {kind: power_loss, at: 35s, broker: [1], for: 11s}
  - {kind: pause, at: 22s, broker: [4], for: 29s}
duration: 78s
