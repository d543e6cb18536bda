# swarm --drillable --scenario 197
cluster: {brokers: 2, racks: 2, controllers: {count: 1, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1], [1, 2], [2, 1]], rate: 60/s, record.size: 100B}
faults:
  - {kind: stop, at: 30s, broker: [1], for: 3s}
  - {kind: set, at: 13s, config: {min.insync.replicas: 2}}
  - {kind: disk_loss, at: 19s, broker: [1], for: 19s}
duration: 64s
