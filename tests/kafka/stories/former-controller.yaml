# The active controller loses power. A leader's next ISR change goes to it, and waits for the dial to time out.
cluster: {brokers: 2, racks: 2, writeback: 3s, startup: 1s}
config: {min.insync.replicas: 2, broker.session.timeout.ms: 18000}
topics:
  - {name: orders, assignment: [[1, 2]], rate: 20/s, record.size: 100B}
faults:
  - {kind: stop, broker: 2, at: 3s, for: 30s}
  - {kind: power_loss, controller: active, at: 10s, for: 60s}
duration: 60s
