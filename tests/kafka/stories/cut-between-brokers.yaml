# Racks 1 and 2 cannot reach each other, but both reach the controller and the clients. No broker is fenced; each leader drops
# the follower on the other side.
cluster: {brokers: 3, racks: 3, controllers: {count: 1, racks: [rack-3]}}
config: {replica.lag.time.max.ms: 10000}
topics:
  - {name: orders, assignment: [[1, 2, 3], [2, 1, 3]], rate: 100/s, record.size: 100B}
  - {name: audit, assignment: [[3, 1, 2]], rate: 50/s, record.size: 100B}
faults:
  - {kind: isolate, rack: rack-1, from: {rack: rack-2}, at: 5s, for: 22s}
duration: 44s
