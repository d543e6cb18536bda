# KIP-279: two replicas lead alone in turn. All that broker 2 took is lost, and all that broker 1 took is kept.
cluster: {brokers: 2, racks: 2, startup: 0s}
config: {unclean.leader.election.enable: true, auto.leader.rebalance.enable: false, delivery.timeout.ms: 600000}
topics:
  - {name: orders, assignment: [[1, 2]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: stop, broker: 1, at: 10s, for: 30s}
  - {kind: stop, broker: 2, at: 30s, for: 50s}
  - {kind: stop, broker: 1, at: 70s, for: 40s}
  - {kind: stop, broker: 2, at: 100s, for: 50s}
duration: 3m
