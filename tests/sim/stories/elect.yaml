# An operator forces an unclean election: by hand, or by a policy with a delay.
cluster: {brokers: 2, racks: 2}
topics:
  - {name: orders, assignment: [[1, 2]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: stop, broker: 2, at: 10s, for: 100s}
  - {kind: crash, broker: 1, at: 100s, for: forever}
  - {name: hand, kind: elect, type: unclean, at: 150s}
policies:
  by-hand: {}
  after-a-minute: {faults.hand.enabled: false, operator.unclean.election.delay: 1m}
duration: 4m
