# swarm --drillable --scenario 89
cluster: {brokers: 2, racks: 2, controllers: {count: 3, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1]], rate: 60/s, record.size: 100B}
faults:
  - {kind: power_loss, at: 37s, broker: [1], for: 20s}
  - {kind: pause, at: 21s, broker: [2, 1], for: 23s}
  - {kind: reassign, at: 12s, assignment: {orders/0: [1]}}
  - {kind: disk_loss, at: 19s, broker: [2], for: 27s}
duration: 83s
