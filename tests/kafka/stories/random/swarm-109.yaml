# swarm --drillable --scenario 109
cluster: {brokers: 2, racks: 2, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2]], rate: 40/s, record.size: 100B}
faults:
  - {kind: power_loss, at: 8s, broker: [2, 1], for: 43s}
  - {kind: isolate, at: 11s, broker: [2], from: [clients], for: 16s}
  - {kind: disk_loss, at: 35s, broker: [1, 2], for: 18s}
duration: 79s
