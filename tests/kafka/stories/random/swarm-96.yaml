# swarm --drillable --scenario 96
cluster: {brokers: 6, racks: 6, controllers: {count: 1, combined: false}, writeback: 2s, startup: 1s}
config:
  min.insync.replicas: 1
  acks: all
  unclean.leader.election.enable: true
  eligible.leader.replicas.version: 0
  request.timeout.ms: 10000
  delivery.timeout.ms: 20000
  auto.leader.rebalance.enable: false
  metadata.max.age.ms: 864000000
topics:
  - {name: orders, assignment: [[3, 6, 5], [6, 4, 2], [5, 4, 3], [6, 2, 4], [4, 2, 5], [6, 3, 5], [4, 1, 5], [2, 6, 4],
      [3, 6, 2], [1, 6, 2], [5, 1, 6], [5, 4, 3], [3, 1, 6], [3, 4, 1], [3, 4, 2], [2, 4, 5],
      [2, 5, 4], [2, 4, 5], [5, 4, 1], [6, 3, 2], [6, 3, 5], [2, 3, 4], [6, 1, 2], [3, 6, 5],
      [3, 6, 2], [4, 5, 6], [5, 3, 1], [3, 5, 2], [1, 4, 6], [3, 4, 2], [6, 1, 2], [5, 4, 2],
      [3, 4, 2]], rate: 330/s, record.size: 100B}
  - {name: clicks, assignment: [[4, 5, 3]], rate: 30/s, record.size: 100B}
  - {name: __consumer_offsets, assignment: [[6, 5, 2], [5, 1, 6], [4, 3, 2]], rate: 66/s, record.size: 100B, weights: [0, 1, 0]}
consumers:
  - group: billing
    topics: [orders]
    members: 2
    config: {auto.commit.interval.ms: 500, auto.offset.reset: latest}
faults:
  - {kind: stop, at: 45s, broker: [5, 2], for: 38s}
  - {kind: isolate, at: 9s, broker: [1, 5], from: [brokers, controllers], for: 31s}
duration: 109s
