# swarm --drillable --scenario 193
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 0
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[4, 3], [2, 1], [4, 3]], rate: 50/s, record.size: 100B}
faults:
  - {kind: stop, at: 40s, broker: [2], for: 7s}
  - {kind: set, at: 5s, config: {unclean.leader.election.enable: true}}
duration: 73s
