# swarm --drillable --scenario 130
cluster: {version: "3.9", mode: zookeeper, brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 1, 2]], rate: 90/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 4, 1], [1, 4, 3], [4, 2, 1]], rate: 2/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: stop, at: 32s, broker: [2], for: 35s}
  - {kind: disk_loss, at: 29s, broker: [1], for: 20s}
  - {kind: isolate, at: 24s, broker: [4], from: [brokers, controllers, clients], for: 11s}
duration: 93s
