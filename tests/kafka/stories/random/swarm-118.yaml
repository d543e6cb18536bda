# swarm --drillable --scenario 118
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 4], [2, 3]], rate: 50/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[1, 3, 2], [4, 2, 3], [4, 3, 2]], rate: 4/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: earliest}
faults:
  - {kind: disk_loss, at: 8s, broker: [2], for: 9s}
  - {kind: isolate, at: 17s, broker: [2], from: [clients], for: 19s}
duration: 62s
