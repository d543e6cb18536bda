# As keyless, but librdkafka sends on to a dead leader, however long its queue.
cluster: {brokers: 2, racks: 2, controllers: {count: 1}, startup: 1s}
config: {delivery.timeout.ms: 6000}
topics:
  - {name: orders, assignment: [[1], [2]], rate: 200/s, record.size: 1KB, keyed: false, client: librdkafka}
faults:
  - {kind: crash, broker: 1, at: 3s, for: 22s}
duration: 32s
