# swarm --drillable --scenario 175
cluster: {version: "3.9", mode: zookeeper, brokers: 2, racks: 2, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1], [2, 1]], rate: 50/s, record.size: 100B}
  - {name: clicks, assignment: [[2, 1], [1, 2]], rate: 100/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 39s, broker: [2], for: 24s}
  - {kind: crash, at: 34s, broker: [1], for: 29s}
  - {kind: crash, at: 32s, controller: 1, for: 41s}
duration: 99s
