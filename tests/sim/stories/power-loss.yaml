# A silent leader is fenced within 10 s, but its producer waits out request.timeout.ms. It loses its page cache.
cluster: {brokers: 3, racks: 3, writeback: 30s}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: power_loss, broker: 1, at: 60s, for: 1m}
duration: 3m
