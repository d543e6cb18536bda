# swarm --drillable --scenario 177
cluster: {brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 0
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[5, 2], [5, 6], [4, 7], [2, 7], [6, 1], [4, 7], [6, 5], [3, 4],
      [7, 6], [3, 6], [6, 1], [3, 6], [5, 4], [2, 4], [3, 2], [5, 3],
      [6, 2], [1, 4], [3, 7], [5, 7], [6, 1], [6, 1], [6, 7], [4, 1],
      [3, 1], [1, 6], [1, 6], [3, 2], [7, 6], [6, 1], [6, 1]], rate: 310/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 37s, broker: [4], for: 19s}
  - {kind: pause, at: 29s, broker: [5, 1], for: 36s}
duration: 91s
