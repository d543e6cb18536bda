# A registration that never commits must not renew the session of the process before.
cluster: {brokers: 2, commit_delay: 3s, startup: 1s}
config: {broker.session.timeout.ms: 60000}
topics: [{name: orders, assignment: [[1, 2]], rate: 10/s}]
faults:
  - {kind: crash, broker: 1, at: 10s, for: 59s}
  - {kind: crash, broker: 1, at: 72s, for: 10m}
duration: 1d
