# A backlog is appended at once, so all of it is still in the page cache five seconds later.
cluster: {brokers: 1, writeback: 30s}
topics: [{name: orders, assignment: [[1]], rate: 100/s}]
faults:
  - {kind: isolate, broker: 1, from: clients, at: 100s, for: 90s}
  - {kind: power_loss, broker: 1, at: 195s, for: 10s}
duration: 1d
