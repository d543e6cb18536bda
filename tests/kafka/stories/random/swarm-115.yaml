# swarm --drillable --scenario 115
cluster: {version: "3.9", mode: zookeeper, brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 4s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 3, 4], [1, 3, 2], [4, 2, 3]], rate: 30/s, record.size: 100B}
faults:
  - {kind: disk_loss, at: 9s, broker: [1, 3], for: 3s}
  - {kind: power_loss, at: 36s, broker: [1, 2], for: 32s}
duration: 94s
