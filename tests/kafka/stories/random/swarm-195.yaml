# swarm --drillable --scenario 195
cluster: {version: "3.9", mode: zookeeper, brokers: 7, racks: 7, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: true
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 5, 2], [7, 1, 6], [5, 7, 4], [1, 2, 3], [7, 6, 3], [4, 5, 2], [3, 7, 4], [6, 7, 5],
      [3, 1, 5], [3, 1, 2], [7, 4, 3], [6, 1, 5], [6, 7, 5], [5, 6, 1], [6, 7, 1], [1, 5, 4],
      [6, 7, 1], [3, 6, 7], [6, 1, 5], [1, 5, 4], [2, 4, 7], [4, 3, 5], [5, 7, 3], [4, 2, 3],
      [3, 2, 5], [7, 3, 5], [4, 7, 3], [6, 5, 7], [2, 5, 7], [3, 5, 4], [2, 6, 5], [4, 1, 5],
      [5, 7, 4]], rate: 330/s, record.size: 100B}
  - {name: clicks, assignment: [[7, 2, 4]], rate: 80/s, record.size: 100B}
faults:
  - {kind: power_loss, at: 44s, broker: [6], for: 14s}
  - {kind: stop, at: 23s, broker: [2], for: 41s}
  - {kind: crash, at: 24s, broker: [6, 1], for: 17s}
duration: 90s
