# swarm --drillable --scenario 81
cluster: {brokers: 7, racks: 7, controllers: {count: 3, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[6, 5, 1], [4, 2, 5], [6, 2, 7], [2, 5, 6], [6, 4, 5], [1, 4, 3], [2, 7, 6], [5, 3, 4],
      [2, 4, 3], [5, 1, 3], [2, 3, 1], [6, 5, 1], [3, 2, 5], [5, 6, 2], [7, 5, 1], [2, 5, 1],
      [1, 4, 5], [6, 3, 1], [5, 6, 1], [3, 7, 4], [1, 7, 4], [4, 6, 5], [1, 3, 6], [3, 5, 4],
      [2, 1, 3], [1, 6, 7]], rate: 260/s, record.size: 100B}
faults:
  - {kind: stop, at: 15s, broker: [2], for: 27s}
  - {kind: isolate, at: 44s, broker: [6], from: [brokers], for: 34s}
  - {kind: power_loss, at: 13s, broker: [6], for: 38s}
  - {kind: rolling_restart, at: 17s, broker: [4, 7, 3, 1], for: 4s}
duration: 115s
