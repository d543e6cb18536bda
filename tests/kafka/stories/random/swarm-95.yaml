# swarm --drillable --scenario 95
cluster: {version: "3.9", mode: zookeeper, brokers: 4, racks: 4, controllers: {count: 3, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: true
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[4, 1]], rate: 100/s, record.size: 100B}
  - {name: clicks, assignment: [[3, 2, 1], [1, 2, 3], [1, 3, 2]], rate: 20/s, record.size: 100B}
faults:
  - {kind: crash, at: 35s, broker: [2], for: 14s}
  - {kind: isolate, at: 6s, broker: [4], from: [brokers], for: 27s}
  - {kind: set, at: 37s, config: {unclean.leader.election.enable: true}}
  - {kind: elect, at: 29s, type: preferred}
duration: 75s
