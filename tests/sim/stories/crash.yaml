# A killed follower stalls acks=all until it is fenced; a killed leader is offline until then.
cluster: {brokers: 3, racks: 3}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: crash, broker: 2, at: 60s, for: 1m}
  - {kind: crash, broker: 1, at: 200s, for: 1m}
duration: 10m
