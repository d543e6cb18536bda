# What retention has deleted from the remote store is not lost again with a replica that stopped long before.
cluster: {brokers: 2}
start: {logs: empty}
topics:
  - name: orders
    assignment: [[1, 2]]
    rate: 400/s
    record.size: 400B
    config: {retention.bytes: 2000000, segment.bytes: 1048576, remote.storage.enable: true, local.retention.ms: 1000}
faults:
  - {kind: stop, broker: 2, at: 10s, for: 5m}
  - {kind: disk_loss, broker: [1, 2], at: 1m, for: 10m}
duration: 3m
