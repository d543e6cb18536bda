# swarm --drillable --scenario 174
cluster: {brokers: 7, racks: 7, controllers: {count: 3, combined: true}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 7, 2], [7, 4, 2], [4, 3, 7], [4, 3, 2], [5, 7, 3], [2, 3, 4], [1, 6, 3], [7, 4, 1],
      [2, 5, 4], [1, 3, 6], [1, 5, 7], [1, 4, 6], [4, 1, 3], [3, 2, 6], [4, 1, 6], [6, 4, 7],
      [3, 2, 6], [7, 3, 4], [6, 3, 1], [1, 3, 5], [2, 6, 7], [4, 6, 1], [4, 6, 3], [4, 3, 2],
      [7, 5, 2], [5, 1, 3], [1, 4, 6], [5, 7, 4], [6, 2, 5], [4, 1, 2], [2, 6, 1], [1, 4, 6],
      [2, 4, 7], [3, 5, 2], [6, 2, 3]], rate: 350/s, record.size: 100B}
  - {name: clicks, assignment: [[2, 3]], rate: 60/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[7, 4, 5], [7, 6, 4], [6, 7, 1]], rate: 70/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: disk_loss, at: 26s, broker: [7], for: 37s}
  - {kind: power_loss, at: 14s, broker: [5, 7], for: 32s}
  - {kind: reassign, at: 32s, assignment: {orders/24: [6, 7, 3]}}
  - {kind: stop, at: 13s, broker: [7], for: 28s}
duration: 89s
