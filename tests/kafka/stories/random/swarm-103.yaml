# swarm --drillable --scenario 103
cluster: {brokers: 3, racks: 3, controllers: {count: 3, combined: true}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 2, 1], [3, 1, 2]], rate: 100/s, record.size: 100B}
  - {name: clicks, assignment: [[3, 1, 2], [1, 2, 3]], rate: 50/s, record.size: 100B}
faults:
  - {kind: power_loss, at: 14s, broker: [2], for: 8s}
  - {kind: set, at: 33s, config: {min.insync.replicas: 1}}
  - {kind: power_loss, at: 23s, broker: [3], for: 32s}
  - {kind: set, at: 25s, config: {unclean.leader.election.enable: true}}
duration: 81s
