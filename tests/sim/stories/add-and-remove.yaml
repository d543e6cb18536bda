# Broker 4 joins rack-1 and takes half of broker 1's replicas. Broker 1 is then drained and stopped, and a roll passes it by.
cluster: {brokers: 3, racks: 3, controllers: {count: 1}, startup: 1s}
topics:
  - {name: orders, assignment: [[1, 2, 3], [2, 3, 1]], rate: 1MB/s}
faults:
  - {name: early, kind: crash, broker: 4, at: 5s, for: 1s}
  - {name: grow, kind: add_broker, broker: 4, rack: rack-1, at: 10s, throttle: 2MB/s}
  - {name: shrink, kind: remove_broker, broker: 1, at: 30s, throttle: 2MB/s}
  - {name: roll, kind: rolling_restart, broker: [1, 4], at: 80s}
duration: 100s
