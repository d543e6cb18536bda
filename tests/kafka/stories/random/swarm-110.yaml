# swarm --drillable --scenario 110
cluster: {version: "3.9", mode: zookeeper, brokers: 4, racks: 4, controllers: {count: 3, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: true
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[4, 3], [1, 4], [4, 2]], rate: 40/s, record.size: 100B}
  - {name: clicks, assignment: [[1, 2]], rate: 50/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 4, 2], [3, 2, 1], [2, 4, 3]], rate: 6/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 3
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: power_loss, at: 24s, broker: [2], for: 17s}
  - {kind: pause, at: 33s, broker: [4], for: 22s}
  - {kind: reassign, at: 43s, assignment: {orders/2: [4, 2]}}
  - {kind: set, at: 19s, config: {min.insync.replicas: 1}}
duration: 81s
