# swarm --drillable --scenario 107
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 4, 3], [4, 2, 3], [4, 2, 3]], rate: 40/s, record.size: 100B}
faults:
  - {kind: stop, at: 33s, broker: [3], for: 32s}
  - {kind: reassign, at: 38s, assignment: {orders/0: [3, 2]}}
  - {kind: set, at: 28s, config: {unclean.leader.election.enable: true}}
  - {kind: elect, at: 12s, type: unclean}
duration: 91s
