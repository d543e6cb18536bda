# swarm --drillable --scenario 91
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 3]], rate: 20/s, record.size: 100B}
  - {name: clicks, assignment: [[4, 2], [2, 4], [3, 4]], rate: 90/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 32s, broker: [2], for: 15s}
  - {kind: power_loss, at: 29s, broker: [2], for: 24s}
  - {kind: isolate, at: 8s, broker: [3], from: [clients], for: 28s}
duration: 79s
