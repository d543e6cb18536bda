# swarm --drillable --scenario 133
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2], [2, 3], [4, 1]], rate: 20/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 29s, broker: [2], for: 39s}
  - {kind: power_loss, at: 37s, broker: [3], for: 6s}
  - {kind: isolate, at: 5s, broker: [4], from: [controllers], for: 5s}
  - {kind: rolling_restart, at: 5s, broker: [1, 2, 4, 3], for: 6s}
duration: 103s
