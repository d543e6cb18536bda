# Lesson 1 of the tutorial: where Kafka puts replicas. Nothing fails here.
cluster: {brokers: 6, racks: 3}  # brokers 1 and 4 are in rack-1, 2 and 5 in rack-2, 3 and 6 in rack-3
topics:
  - {name: orders, partitions: 6, replication.factor: 3, rate: 600/s}
duration: 1m
