# In ZooKeeper mode the shrink opens a new leader epoch, after which the leader waits for no removed replica.
cluster: {brokers: 2, mode: zookeeper, version: "3.6", log_dirs: 2}
topics: [{name: orders, assignment: [[2, 1]], rate: 100/s}]
faults:
  - {kind: dir_failure, broker: 1, dir: 0, at: 5s, for: 1m}
  - {kind: isolate, broker: [1, 2], from: clients, at: 9s, for: 10s}
duration: 1d
