# swarm --drillable --scenario 181
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 1, 4]], rate: 20/s, record.size: 100B}
faults:
  - {kind: crash, at: 29s, broker: [1, 3], for: 38s}
  - {kind: disk_loss, at: 38s, broker: [2], for: 32s}
  - {kind: set, at: 39s, config: {min.insync.replicas: 2}}
  - {kind: pause, at: 28s, broker: [1], for: 31s}
duration: 96s
