# Lesson 5 of the tutorial: the same traffic and the same crash, over more and more partitions.
cluster: {brokers: 6, racks: 3}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, replication.factor: 3, rate: 10000/s}
faults:
  - {name: crash, kind: crash, broker: 1, at: 1d, for: 1m}  # after a day, so that there are logs to recover
sweep: {partitions: [60, 600, 6000, 60000]}
duration: 2d
