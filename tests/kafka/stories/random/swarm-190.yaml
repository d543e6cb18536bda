# swarm --drillable --scenario 190
cluster: {version: "3.9", mode: zookeeper, brokers: 4, racks: 4, controllers: {count: 1, combined: false}, writeback: 3s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: false
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[2, 4], [4, 2]], rate: 100/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[4, 1, 3], [2, 4, 1], [1, 2, 3]], rate: 4/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: disk_loss, at: 30s, broker: [4], for: 27s}
  - {kind: isolate, at: 42s, controller: 1, for: 17s}
  - {kind: rolling_restart, at: 38s, broker: [2, 1, 4, 3], for: 3s}
  - {kind: stop, at: 23s, broker: [1], for: 37s}
duration: 136s
