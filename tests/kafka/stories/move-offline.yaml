# An offline partition is moved to a live broker. Unclean election is on, but acts only at the controller's next check.
cluster: {brokers: 3, racks: 3, controllers: {count: 1}, startup: 1s}
config: {unclean.leader.election.enable: true, auto.leader.rebalance.enable: false}
topics:
  - {name: orders, assignment: [[1]], rate: 20/s, record.size: 100B}
faults:
  - {kind: stop, broker: 1, at: 3s, for: 14s}
  - {kind: reassign, assignment: {orders/0: [2]}, at: 8s}
duration: 24s
