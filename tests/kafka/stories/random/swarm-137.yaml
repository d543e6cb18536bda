# swarm --drillable --scenario 137
cluster: {brokers: 4, racks: 4, controllers: {count: 3, combined: true}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 2, 1], [4, 3, 2]], rate: 20/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 26s, broker: [4], for: 25s}
  - {kind: power_loss, at: 45s, broker: [3], for: 30s}
  - {kind: power_loss, at: 12s, broker: [2, 4], for: 5s}
duration: 101s
