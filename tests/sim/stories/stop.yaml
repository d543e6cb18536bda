# A controlled shutdown hands over at once, and costs nothing. The rebalance hands back.
cluster: {brokers: 3, racks: 3}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: stop, broker: 1, at: 60s, for: 1m}
duration: 10m
