# Min ISR does not guard against an unclean election: the first to go is the first back.
cluster: {brokers: 3, racks: 3}
config: {min.insync.replicas: 2, unclean.leader.election.enable: true}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: crash, broker: 1, at: 50s, for: 100s}
  - {kind: crash, broker: 2, at: 80s, for: 200s}
  - {kind: crash, broker: 3, at: 100s, for: 200s}
duration: 6m
