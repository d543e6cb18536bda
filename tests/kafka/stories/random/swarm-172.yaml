# swarm --drillable --scenario 172
cluster: {brokers: 3, racks: 3, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: 1
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[1, 3, 2]], rate: 80/s, record.size: 100B}
  - {name: clicks, assignment: [[1, 3]], rate: 90/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[2, 1, 3], [2, 1, 3], [1, 3, 2]], rate: 2/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest, group.protocol: consumer}
faults:
  - {kind: stop, at: 15s, broker: [3], for: 15s}
  - {kind: disk_loss, at: 26s, broker: [1], for: 15s}
duration: 67s
