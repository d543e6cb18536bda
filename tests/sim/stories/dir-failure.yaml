# A failed directory takes out one of the broker's two replicas, until the repair restarts it.
cluster: {brokers: 3, racks: 3, log_dirs: 2}
topics:
  - {name: orders, assignment: [[1, 2], [1, 3]], rate: 1000/s, record.size: 100B}
config: {auto.leader.rebalance.enable: false}
faults:
  - {kind: dir_failure, broker: 1, dir: 1, at: 60s, for: 2m}
duration: 5m
