# What was in transit with acks=0 must be forgotten once acks changes.
cluster: {brokers: 3, latency: 20ms}
topics: [{name: orders, assignment: [[1, 2, 3]], rate: 1000/s, config: {acks: 0}}]
faults:
  - {kind: set, config: {acks: all}, at: 10s}
  - {kind: set, config: {acks: 0}, at: 20s}
duration: 1m
