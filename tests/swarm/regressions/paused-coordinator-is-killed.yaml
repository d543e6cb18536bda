# A coordinator that is killed while paused must load again, although no controller ever took its partition away.
cluster: {brokers: 1, mode: zookeeper, version: "3.9"}
topics:
  - {name: orders, assignment: [[1]], rate: 100/s, config: {transactional.id: checkout}}
  - {name: __transaction_state, assignment: [[1]], rate: 30/s}
faults:
  - {kind: pause, broker: 1, at: 5s, for: 10s}
  - {kind: crash, broker: 1, at: 6s, for: 5s}
duration: 2m
