# Lesson 4 of the tutorial: the replicas go one by one, and the first to go is the first to come back.
cluster: {brokers: 3, racks: 3}
config: {min.insync.replicas: 2, acks: all}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s}
faults:
  - {name: first, kind: stop, broker: 3, at: 1m, for: 7m}
  - {name: second, kind: stop, broker: 2, at: 3m, for: 17m}
  - {name: third, kind: crash, broker: 1, at: 5m, for: 20m}
policies:
  min-isr-2: {}
  min-isr-1: {min.insync.replicas: 1}
  min-isr-2-unclean: {unclean.leader.election.enable: true}
  min-isr-1-unclean: {min.insync.replicas: 1, unclean.leader.election.enable: true}
duration: 40m
