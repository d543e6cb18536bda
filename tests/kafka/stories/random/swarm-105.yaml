# swarm --drillable --scenario 105
cluster: {version: "3.9", mode: zookeeper, brokers: 6, racks: 6, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: false
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 2], [2, 1], [4, 3], [2, 4], [2, 1], [2, 5], [2, 5], [1, 6],
      [2, 5], [4, 1], [4, 2], [6, 3], [3, 2], [2, 3], [5, 1], [4, 2],
      [3, 5], [4, 5], [4, 1], [6, 5], [1, 4], [2, 6], [6, 1], [3, 1],
      [5, 6], [3, 2], [6, 4], [1, 5], [1, 4], [3, 6], [5, 3], [1, 4]], rate: 320/s, record.size: 100B}
  - {name: clicks, assignment: [[2, 4, 5]], rate: 50/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 38s, broker: [1], for: 17s}
  - {kind: isolate, at: 24s, broker: [4], from: [controllers], for: 38s}
  - {kind: crash, at: 15s, controller: 1, for: 30s}
  - {kind: reassign, at: 45s, assignment: {orders/9: [3, 4]}}
duration: 88s
