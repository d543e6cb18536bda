# An empty broker copies what retention has left, about 4 GB, with the 90 MB/s that live traffic leaves.
cluster: {brokers: 3, racks: 3}
config: {min.insync.replicas: 2, retention.ms: 400000, segment.bytes: 10000000}
topics:
  - {name: orders, assignment: [[1, 2]], rate: 10000/s, record.size: 1KB}
faults:
  - {kind: disk_loss, broker: 2, at: 10m, for: 20s}
policies:
  one: {acks: 1}
duration: 15m
