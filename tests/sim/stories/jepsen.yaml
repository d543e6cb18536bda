# Jepsen, 2013: a leader that its followers cannot reach shrinks the ISR to itself and goes on acknowledging.
# Then it is cut off altogether, and a stale follower is elected.
cluster: {brokers: 3, racks: 3}
config: {unclean.leader.election.enable: true, auto.leader.rebalance.enable: false}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: isolate, broker: 1, from: [brokers], at: 60s, for: 4m}
  - {kind: isolate, broker: 1, from: [controllers, clients], at: 3m, for: 2m}
duration: 6m
