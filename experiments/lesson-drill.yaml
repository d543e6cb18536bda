# Lesson 2 of the tutorial: three nodes, each a broker and a controller, and one of them stopped for ten minutes.
cluster:
  brokers: 3
  controllers: {count: 3, combined: true}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, assignment: [[3, 1, 2], [1, 2, 3], [2, 3, 1]], rate: 300/s}
faults:
  - {name: maintenance, kind: stop, broker: 1, at: 1m, for: 10m}
duration: 30m
