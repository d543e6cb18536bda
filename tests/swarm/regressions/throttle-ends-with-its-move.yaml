# Broker 2 returns and joins at a held high watermark, which ends the move. It fetches the rest with no throttle.
cluster: {brokers: 3, racks: 3}
start: {logs: empty}
config: {min.insync.replicas: 3, acks: 1}
topics: [{name: orders, assignment: [[1]], rate: 100/s}]
faults:
  - {kind: crash, broker: 3, at: 0s, for: 20s}
  - {kind: reassign, at: 1s, assignment: {orders/0: [1, 3, 2]}, throttle: 1MB/s}
  - {kind: stop, broker: 2, at: 15s, for: 60s}
duration: 5m
