# With every ZooKeeper server imported as down, no controller acts.
cluster: {brokers: 3, mode: zookeeper, version: "3.9", controllers: {ids: [1]}, down: [1]}
topics: [{name: orders, assignment: [[2, 3]], rate: 10/s}]
faults:
  - {kind: crash, broker: 3, at: 1m, for: 10m}
start: imported
duration: 1h
