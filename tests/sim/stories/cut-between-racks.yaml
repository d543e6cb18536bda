# Two racks cannot reach each other, but both reach the controller and the clients. No broker is fenced: each leader drops
# the follower on the other side once it has lagged for 30 s, and writes wait until then. audit/0 never notices.
cluster: {brokers: 3, racks: 3, controllers: {count: 1, racks: [rack-3]}}
topics:
  - {name: orders, assignment: [[1, 2, 3], [2, 1, 3]], rate: 100/s}
  - {name: audit, assignment: [[3, 1, 2]], rate: 100/s}
faults:
  - {name: link, kind: isolate, rack: rack-1, from: {rack: rack-2}, at: 10s, for: 60s}
duration: 100s
