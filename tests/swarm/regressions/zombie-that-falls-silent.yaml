# A request that a zombie could not answer times out from when it was sent, though the zombie falls silent later.
cluster: {brokers: 2, racks: 2, version: "3.3"}
topics: [{name: orders, assignment: [[1, 2]], rate: 100/s}]
faults:
  - {kind: isolate, at: 125s, broker: 1, for: 75s, from: [brokers, controllers]}
  - {kind: isolate, at: 140s, broker: 1, for: 60s, from: [brokers, clients]}
duration: 5m
