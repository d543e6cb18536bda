# Partition 0 waits for a slow follower, so no transaction commits on partition 1 either.
cluster: {brokers: 3, racks: 3}
topics:
  - {name: orders, assignment: [[1, 2], [1, 3]], rate: 100/s, config: {transactional.id: checkout}}
  - {name: __transaction_state, assignment: [[1]], rate: 30/s}
consumers: [{group: billing, topics: [orders], config: {isolation.level: read_committed}}]
faults: [{kind: slow, broker: 2, speed: 50%, leading: false, at: 10s, for: 20s}]
duration: 1m
