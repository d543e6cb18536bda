# swarm --drillable --scenario 128
cluster: {brokers: 3, racks: 3, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 3, 1], [3, 2, 1], [3, 2, 1]], rate: 100/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 1, 2], [1, 2, 3], [3, 1, 2]], rate: 6/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: disk_loss, at: 28s, broker: [1, 2], for: 14s}
  - {kind: stop, at: 45s, broker: [1, 3], for: 14s}
  - {kind: elect, at: 40s, type: unclean}
duration: 85s
