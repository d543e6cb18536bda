# swarm --drillable --scenario 127
cluster: {brokers: 2, racks: 2, controllers: {count: 3, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2], [1, 2], [2, 1]], rate: 80/s, record.size: 100B}
faults:
  - {kind: crash, at: 17s, broker: [2], for: 42s}
  - {kind: isolate, at: 9s, broker: [1, 2], from: [brokers, controllers], for: 43s}
  - {kind: set, at: 10s, config: {min.insync.replicas: 2}}
duration: 85s
