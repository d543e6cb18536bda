# A producer that one crash makes ask who leads must not reach a leader that the same fault goes on to strike.
cluster: {brokers: 4, racks: 4}
config: {request.timeout.ms: 1000}
topics: [{name: orders, assignment: [[1], [2, 3]], rate: 100/s}]
faults:
  - {kind: pause, broker: 2, at: 10s, for: 5m}
  - {kind: crash, broker: [1, 2, 3], at: 21s, for: 1m}
duration: 2m
