# A pause shorter than the session only stalls. A longer one costs the leadership, and no records.
cluster: {brokers: 3, racks: 3}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
config: {acks: 1}
faults:
  - {kind: pause, broker: 1, at: 60s, for: 5s}
  - {kind: pause, broker: 1, at: 100s, for: 20s}
duration: 130s
