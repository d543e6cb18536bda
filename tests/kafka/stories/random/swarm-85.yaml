# swarm --drillable --scenario 85
cluster: {version: "3.9", mode: zookeeper, brokers: 2, racks: 2, controllers: {count: 1, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: true
  replica.lag.time.max.ms: 10000
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2], [1, 2], [1, 2]], rate: 60/s, record.size: 100B}
  - {name: clicks, assignment: [[2, 1]], rate: 40/s, record.size: 100B}
faults:
  - {kind: stop, at: 20s, broker: [1], for: 15s}
  - {kind: crash, at: 21s, broker: [1], for: 24s}
duration: 71s
