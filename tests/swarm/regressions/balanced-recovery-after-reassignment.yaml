# Balanced recovery must not wait for a replica that a reassignment has removed.
cluster: {brokers: 3}
config: {min.insync.replicas: 2, unclean.recovery.strategy: balanced}
topics: [{name: orders, assignment: [[1, 2, 3], [1, 2, 3]], rate: 10/s}]
faults:
  - {kind: reassign, assignment: {orders/1: [3]}, at: 5s}
  - {kind: crash, broker: all, at: 20s, for: 30s}
duration: 1d
