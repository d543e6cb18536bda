# One fault kills a paused former leader and its successor. The producer's backlog must not reach the successor.
cluster: {brokers: 3}
topics: [{name: orders, assignment: [[1, 2, 3]], rate: 100/s, config: {acks: 1}}]
faults:
  - {kind: pause, broker: 1, at: 10s, for: 1m}
  - {kind: disk_loss, broker: all, at: 30s, for: 10s}
duration: 1d
