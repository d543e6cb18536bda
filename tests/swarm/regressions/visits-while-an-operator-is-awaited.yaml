# A partition that is visited again and again before a far-off election does not fill its broker's list.
cluster: {brokers: 3}
config: {operator.unclean.election.delay: 1d}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 10/s}
duration: 2h
faults:
  - {kind: crash, broker: [2, 3], at: 1m, for: 2m}
  - {kind: crash, broker: 1, at: 2m, for: forever}
  - {kind: pause, broker: 3, every: 4m, for: 1s}
