# swarm --drillable --scenario 199
cluster: {brokers: 2, racks: 2, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2], [2, 1]], rate: 60/s, record.size: 100B}
  - {name: clicks, assignment: [[2, 1], [2, 1]], rate: 20/s, record.size: 100B}
faults:
  - {kind: power_loss, at: 39s, broker: [2], for: 37s}
  - {kind: isolate, at: 23s, controller: 1, for: 32s}
  - {kind: power_loss, at: 12s, broker: [2], for: 27s}
  - {kind: stop, at: 9s, broker: [2], for: 11s}
duration: 102s
