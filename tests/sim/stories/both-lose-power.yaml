# KIP-101: both replicas lose their page caches. Leader epochs keep the logs alike, but do not bring back the tail.
cluster: {brokers: 2, racks: 2}
config: {auto.leader.rebalance.enable: false}
topics:
  - {name: orders, assignment: [[1, 2]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: power_loss, broker: [1, 2], at: 60s, for: 20s}
duration: 3m
