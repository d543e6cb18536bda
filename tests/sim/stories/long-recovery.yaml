# After a crash a broker scans half a segment for each of its 2,000 partitions. After a stop it only opens them.
cluster: {brokers: 1, racks: 1, bandwidth: 1GB/s, recovery: 500MB/s}
config: {num.recovery.threads.per.data.dir: 1}
topics:
  - {name: orders, partitions: 2000, replication.factor: 1, rate: 10000/s, record.size: 1KB}
faults:
  - {kind: stop, broker: 1, at: 5d, for: 1m}
  - {kind: crash, broker: 1, at: 6d, for: 1m}
duration: 7d
