# KIP-903: a request to add broker 2 to the ISR lands after 2 has come back empty. From 3.5 it is refused.
cluster: {brokers: 2, racks: 2, startup: 1s}
config: {broker.session.timeout.ms: 60000, auto.leader.rebalance.enable: false}
topics:
  - {name: orders, assignment: [[1, 2]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: isolate, broker: 2, from: [brokers], at: 10s, for: 60s}
  - {kind: isolate, broker: 1, from: [controllers], at: 65s, for: 30s}
  - {kind: stop, broker: 2, at: 75s, for: 5s}
  - {kind: disk_loss, broker: 2, at: 78s, for: 2s}
  - {kind: isolate, broker: 2, from: [brokers], at: 78s, for: 2m}
  - {kind: stop, broker: 1, at: 100s, for: 2m}
sweep: {cluster.version: ["3.4", "3.5"]}
duration: 4m
