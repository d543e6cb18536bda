# swarm --drillable --scenario 187
cluster: {brokers: 2, racks: 2, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2], [2, 1]], rate: 30/s, record.size: 100B}
faults:
  - {kind: stop, at: 43s, broker: [1], for: 8s}
  - {kind: isolate, at: 30s, controller: 1, for: 4s}
  - {kind: stop, at: 45s, broker: [2], for: 28s}
  - {kind: crash, at: 30s, broker: [1, 2], for: 27s}
duration: 99s
