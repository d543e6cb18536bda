# swarm --drillable --scenario 83
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[4, 1], [3, 1]], rate: 90/s, record.size: 100B}
  - {name: clicks, assignment: [[4, 3, 2]], rate: 20/s, record.size: 100B}
faults:
  - {kind: crash, at: 9s, broker: [4], for: 24s}
  - {kind: rolling_restart, at: 45s, broker: [3, 1, 4, 2], for: 5s}
duration: 143s
