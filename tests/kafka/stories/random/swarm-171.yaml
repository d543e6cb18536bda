# swarm --drillable --scenario 171
cluster: {brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 4], [3, 1], [1, 2], [1, 2], [4, 7], [1, 4], [6, 4], [2, 7],
      [2, 4], [5, 6], [6, 5], [5, 4], [2, 1], [7, 2], [6, 1], [7, 2],
      [5, 4], [7, 2], [2, 6], [3, 7], [4, 6], [7, 2], [4, 7], [6, 4],
      [4, 6], [5, 6], [6, 2], [6, 2], [1, 3], [6, 4], [1, 7], [3, 1],
      [7, 5]], rate: 330/s, record.size: 100B}
faults:
  - {kind: crash, at: 40s, controller: 1, for: 24s}
  - {kind: power_loss, at: 17s, broker: [7], for: 10s}
duration: 90s
