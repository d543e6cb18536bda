# swarm --drillable --scenario 178
cluster: {brokers: 3, racks: 3, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1], [3, 2], [2, 3]], rate: 100/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 3, 1], [3, 2, 1], [3, 2, 1]], rate: 6/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: disk_loss, at: 13s, broker: [2, 3], for: 16s}
  - {kind: isolate, at: 25s, broker: [3], from: [brokers], for: 11s}
duration: 62s
