# swarm --drillable --scenario 196
cluster: {brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 5s, startup: 1s}
config:
  min.insync.replicas: 2
  acks: all
  unclean.leader.election.enable: false
  eligible.leader.replicas.version: 1
  replica.lag.time.max.ms: 10000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 1, 3]], rate: 80/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[3, 1, 4], [2, 1, 4], [3, 2, 4]], rate: 2/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 1
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: stop, at: 10s, broker: [1], for: 27s}
  - {kind: isolate, at: 8s, broker: [2, 3], from: [brokers], for: 43s}
  - {kind: disk_loss, at: 45s, broker: [1], for: 28s}
  - {kind: set, at: 24s, config: {min.insync.replicas: 2}}
duration: 99s
