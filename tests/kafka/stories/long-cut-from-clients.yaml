# Three leaders are cut off from clients for longer than the request timeout, so each producer is dialling as its cut heals.
cluster: {brokers: 3, racks: 3, controllers: {count: 1}, startup: 1s}
config: {request.timeout.ms: 2000}
topics:
  - {name: a, assignment: [[1]], rate: 20/s, record.size: 100B}
  - {name: b, assignment: [[2]], rate: 20/s, record.size: 100B}
  - {name: c, assignment: [[3]], rate: 20/s, record.size: 100B}
faults:
  - {kind: isolate, broker: 1, from: [clients], at: 2s, for: 10s}
  - {kind: isolate, broker: 2, from: [clients], at: 2s, for: 21s}
  - {kind: isolate, broker: 3, from: [clients], at: 2s, for: 25s}
duration: 40s
