# A slow follower still heartbeats, so only the lag rule removes it, 30 to 45 s later.
cluster: {brokers: 3, racks: 3}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: slow, broker: 3, speed: 50%, at: 60s, for: 2m}
duration: 5m
