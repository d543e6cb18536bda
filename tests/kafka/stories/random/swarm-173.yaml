# swarm --drillable --scenario 173
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 4, 3], [4, 2, 3]], rate: 30/s, record.size: 100B}
  - {name: clicks, assignment: [[3, 4], [4, 3]], rate: 70/s, record.size: 100B}
faults:
  - {kind: crash, at: 10s, broker: [2], for: 15s}
  - {kind: isolate, at: 42s, broker: [3], from: [brokers], for: 10s}
  - {kind: power_loss, at: 16s, broker: [4], for: 35s}
  - {kind: elect, at: 33s, type: unclean}
duration: 78s
