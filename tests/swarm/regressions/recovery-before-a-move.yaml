# A broker has nothing to recover of a partition that is yet to be moved to it, whatever an earlier trial left there.
cluster: {brokers: 3}
topics:
  - {name: orders, assignment: [[3]], rate: 1000/s}
  - {name: beacons, assignment: [[1, 2]], rate: 1000/s}
faults:
  - {kind: crash, broker: 3, at: 10s, for: 1m}
  - {kind: reassign, assignment: {beacons/0: [1, 3]}, at: 1h}
duration: 2h
