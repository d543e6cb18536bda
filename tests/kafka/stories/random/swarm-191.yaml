# swarm --drillable --scenario 191
cluster: {brokers: 2, racks: 2, controllers: {count: 3, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2], [2, 1], [1, 2]], rate: 30/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 36s, broker: [2], for: 20s}
  - {kind: rolling_restart, at: 42s, broker: [1, 2], for: 3s}
  - {kind: isolate, at: 17s, broker: [2], from: [brokers], for: 26s}
duration: 104s
