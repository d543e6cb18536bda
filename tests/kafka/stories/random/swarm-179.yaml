# swarm --drillable --scenario 179
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 3, 4], [2, 4, 3]], rate: 50/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 36s, broker: [1, 2], for: 26s}
  - {kind: isolate, at: 26s, broker: [4], from: [brokers], for: 8s}
duration: 88s
