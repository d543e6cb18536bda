# Partition 1 waits behind partition 0 for just under the timeout. What it had in flight is older, and must expire.
cluster: {brokers: 3, racks: 3, rack_latency: 200ms}
config: {broker.session.timeout.ms: 60000, replica.lag.time.max.ms: 60000, delivery.timeout.ms: 30000}
topics: [{name: orders, assignment: [[1, 2], [1, 3]], rate: 1000/s, record.size: 100B}]
faults: [{kind: pause, broker: 2, at: 10s, for: 29900ms}]
duration: 1m
