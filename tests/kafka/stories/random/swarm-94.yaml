# swarm --drillable --scenario 94
cluster: {brokers: 2, racks: 2, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1], [1, 2], [2, 1]], rate: 80/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 1], [1, 2], [2, 1]], rate: 6/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest, group.protocol: consumer}
faults:
  - {kind: disk_loss, at: 30s, broker: [1, 2], for: 37s}
  - {kind: power_loss, at: 42s, broker: [2], for: 4s}
duration: 93s
