# A broker that is out of its ISRs stops fetching as it is stopped, and not at some later change.
cluster: {brokers: 3, racks: 3}
topics: [{name: orders, assignment: [[1, 2]], rate: 100/s}]
faults:
  - {kind: isolate, broker: 2, from: [controllers], at: 10s, for: 2m}
  - {kind: stop, broker: 2, at: 30s, for: 1m}
duration: 3m
