# swarm --drillable --scenario 198
cluster: {brokers: 6, racks: 6, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 6], [6, 2], [2, 3], [3, 4], [2, 4], [6, 2], [1, 3], [2, 3],
      [1, 5], [4, 3], [4, 2], [1, 6], [3, 2], [3, 2], [3, 1], [5, 2],
      [2, 3], [6, 4], [2, 1], [1, 6], [1, 5], [1, 4], [5, 1], [5, 3]], rate: 240/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[4, 6, 2], [1, 4, 2], [5, 3, 1]], rate: 48/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest, group.protocol: consumer}
faults:
  - {kind: power_loss, at: 38s, broker: [1], for: 41s}
  - {kind: disk_loss, at: 34s, broker: [5], for: 30s}
  - {kind: stop, at: 34s, broker: [1, 3], for: 13s}
  - {kind: isolate, at: 23s, broker: [2], from: [controllers], for: 45s}
duration: 105s
