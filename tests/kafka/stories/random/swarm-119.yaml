# swarm --drillable --scenario 119
cluster: {brokers: 3, racks: 3, controllers: {count: 3, combined: true}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 1]], rate: 80/s, record.size: 100B}
faults:
  - {kind: power_loss, at: 21s, broker: [3], for: 25s}
  - {kind: rolling_restart, at: 7s, broker: [2, 3, 1], for: 3s}
  - {kind: set, at: 38s, config: {min.insync.replicas: 2}}
  - {kind: set, at: 12s, config: {min.insync.replicas: 2}}
duration: 87s
