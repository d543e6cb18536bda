# swarm --drillable --scenario 108
cluster: {brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 6, 2], [2, 1, 7], [3, 1, 6], [7, 6, 2], [4, 6, 1], [3, 6, 2], [4, 3, 7], [2, 7, 6],
      [5, 3, 7], [4, 1, 3], [1, 4, 3], [2, 5, 6], [2, 6, 1], [1, 5, 3], [1, 6, 3], [6, 2, 4],
      [2, 6, 5], [7, 3, 4], [6, 3, 5], [5, 1, 2], [3, 2, 1], [5, 7, 6], [6, 3, 2], [6, 5, 2]], rate: 240/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 2, 4], [4, 3, 1], [4, 5, 2]], rate: 48/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 3
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest, group.protocol: consumer}
faults:
  - {kind: stop, at: 45s, broker: [1], for: 29s}
  - {kind: disk_loss, at: 16s, broker: [4, 7], for: 18s}
duration: 100s
