# Lesson 3 of the tutorial: broker 2 is next in line to lead, but it falls behind before the leader crashes.
cluster: {brokers: 3, racks: 3}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s}
faults:
  - {name: bad-disk, kind: slow, broker: 2, speed: 20%, at: 1m, for: 5m}  # it copies a fifth of the traffic
  - {name: leader-crash, kind: crash, broker: 1, at: 4m, for: 10m}
duration: 30m
