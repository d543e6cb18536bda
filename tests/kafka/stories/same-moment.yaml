# A partition is moved onto one of its brokers just as that is stopped. The request comes first.
cluster: {brokers: 2, racks: 2, controllers: {count: 1}, startup: 1s}
topics:
  - {name: orders, assignment: [[2, 1]], rate: 20/s, record.size: 100B}
faults:
  - {kind: stop, broker: 2, at: 3s, for: forever}
  - {kind: reassign, assignment: {orders/0: [2]}, at: 3s}
duration: 9s
