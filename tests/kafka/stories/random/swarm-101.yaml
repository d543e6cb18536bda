# swarm --drillable --scenario 101
cluster: {brokers: 2, racks: 2, controllers: {count: 3, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1], [2, 1]], rate: 70/s, record.size: 100B}
faults:
  - {kind: stop, at: 22s, broker: [1], for: 38s}
  - {kind: stop, at: 8s, broker: [1], for: 45s}
  - {kind: stop, at: 30s, broker: [1], for: 12s}
duration: 86s
