# swarm --drillable --scenario 97
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 3]], rate: 100/s, record.size: 100B}
faults:
  - {kind: stop, at: 29s, controller: 1, for: 17s}
  - {kind: isolate, at: 30s, controller: 1, for: 18s}
duration: 74s
