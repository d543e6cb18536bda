# swarm --drillable --scenario 125
cluster: {version: "3.9", mode: zookeeper, brokers: 2, racks: 2, controllers: {count: 3, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: 1
  unclean.leader.election.enable: false
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 2]], rate: 60/s, record.size: 100B}
faults:
  - {kind: power_loss, at: 38s, broker: [2], for: 27s}
  - {kind: disk_loss, at: 35s, broker: [2], for: 10s}
duration: 91s
