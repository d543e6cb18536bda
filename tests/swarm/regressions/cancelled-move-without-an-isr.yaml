# With an empty ISR, to cancel a move would take an unclean election. It is refused.
cluster: {brokers: 3, racks: 3}
topics: [{name: orders, assignment: [[1]], rate: 10/s}]
faults:
  - {kind: crash, broker: 1, at: 10s, for: 2m}
  - {kind: reassign, at: 30s, assignment: {orders/0: [2]}}
  - {kind: cancel_reassignment, at: 60s}
duration: 5m
