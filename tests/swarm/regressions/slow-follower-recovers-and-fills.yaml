# Broker 2's disk must fill as it catches up at full speed, although it has been catching up slowly all along.
cluster: {brokers: 2, disk: 200MB}
start: {logs: empty}
config: {delivery.timeout.ms: 30000, max.block.ms: 1000}
topics:
  - {name: orders, assignment: [[1, 2]], rate: 100/s, record.size: 1KB}
  - {name: clicks, assignment: [[2]], rate: 40/s, record.size: 1KB}
faults: [{kind: slow, broker: 2, speed: 10%, leading: false, at: 0s, for: 1800s}]
duration: 40m
