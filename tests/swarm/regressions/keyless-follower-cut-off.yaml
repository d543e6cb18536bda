# The lag rule must act on a stalled partition although its keyless records are counted elsewhere.
cluster: {brokers: 3}
topics: [{name: orders, assignment: [[1, 2], [1, 3]], rate: 20/s, keyed: false}]
faults:
  - {kind: isolate, broker: 2, from: brokers, at: 100s, for: 1h}
duration: 1d
