# A partition that is visited again and again behind a held connection is listed there once.
cluster: {brokers: 4}
topics:
  - {name: orders, assignment: [[1, 2], [1, 3], [1, 4]], rate: 30/s}
duration: 2h
faults:
  - {kind: crash, controller: all, at: 1m, for: forever}
  - {kind: crash, broker: 2, at: 2m, for: forever}
  - {kind: isolate, broker: 3, from: [clients], every: 3m, for: 5s}
