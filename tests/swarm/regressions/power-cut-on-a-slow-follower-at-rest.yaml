# The producers' buffer is full from 11 s. Broker 2 soon has all that broker 1 does, and so none of it is unwritten.
cluster: {brokers: 2, writeback: 10s}
config: {buffer.memory: 1000000, broker.session.timeout.ms: 120000}
topics: [{name: orders, assignment: [[1, 2], [2, 1]], rate: 2000/s, record.size: 1KB, producers: 1}]
faults:
  - {kind: slow, broker: 2, speed: 50%, leading: true, at: 10s, for: 5m}
  - {kind: power_loss, broker: 2, at: 25s, for: 1m}
duration: 1m
