# swarm --drillable --scenario 135
cluster: {version: "3.9", mode: zookeeper, brokers: 7, racks: 7, controllers: {count: 3, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 6], [1, 2], [4, 6], [6, 1], [1, 3], [1, 3], [1, 4], [4, 1],
      [3, 4], [4, 3], [1, 7], [2, 6], [4, 5], [1, 5], [7, 6], [1, 5],
      [6, 3], [3, 2], [3, 4], [5, 1], [5, 2], [3, 4], [1, 2], [2, 6],
      [7, 5], [3, 2], [2, 1]], rate: 270/s, record.size: 100B}
  - {name: clicks, assignment: [[5, 6, 2]], rate: 20/s, record.size: 100B}
faults:
  - {kind: crash, at: 22s, broker: [3], for: 14s}
  - {kind: crash, at: 19s, controller: 2, for: 29s}
  - {kind: reassign, at: 22s, assignment: {orders/20: [7, 5]}}
  - {kind: pause, at: 9s, broker: [5, 3], for: 42s}
duration: 77s
