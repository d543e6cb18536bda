# KAFKA-19996: under min ISR the high watermark is held, so a follower joins while far behind, and is removed again.
cluster: {brokers: 2, racks: 2, bandwidth: 30MB/s}
config: {min.insync.replicas: 2, acks: 1}
topics:
  - {name: orders, assignment: [[1, 2]], rate: 10000/s, record.size: 1KB}
faults:
  - {kind: stop, broker: 2, at: 10s, for: 2m}
duration: 5m
