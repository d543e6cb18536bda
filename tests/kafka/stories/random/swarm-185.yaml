# swarm --drillable --scenario 185
cluster: {version: "3.9", mode: zookeeper, brokers: 3, racks: 3, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 3], [3, 1]], rate: 50/s, record.size: 100B}
faults:
  - {kind: power_loss, at: 38s, broker: [1], for: 16s}
  - {kind: crash, at: 30s, broker: [2], for: 36s}
  - {kind: isolate, at: 29s, controller: 1, for: 12s}
  - {kind: power_loss, at: 43s, broker: [1], for: 31s}
duration: 100s
