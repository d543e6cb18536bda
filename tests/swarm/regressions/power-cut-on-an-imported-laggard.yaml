# A replica that is imported outside the ISR starts empty, and so has nothing on disk.
cluster: {brokers: 2, writeback: 30s}
topics: [{name: orders, assignment: [[1, 2]], rate: 10/s, sizes: [1GB], state: {0: {leader: 1, isr: [1]}}}]
faults:
  - {kind: power_loss, broker: 2, at: 5s, for: 10s}
start: imported
duration: 1d
