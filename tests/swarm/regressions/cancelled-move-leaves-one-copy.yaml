# A cancelled move takes its new replicas out of the ISR even under min ISR, so that one lost disk loses records.
cluster: {brokers: 4, racks: 4}
config: {min.insync.replicas: 2}
topics: [{name: orders, assignment: [[1, 2]], rate: 10/s}]
start: {logs: empty}
faults:
  - {kind: crash, broker: [2, 4], at: 10s, for: forever}
  - {kind: reassign, at: 30s, assignment: {orders/0: [1, 3, 4]}}
  - {kind: cancel_reassignment, at: 60s}
  - {kind: disk_loss, broker: 1, at: 70s, for: forever}
duration: 2m
