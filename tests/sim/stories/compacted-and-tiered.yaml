# After a month both disks go. The compacted topic still held its 2 GB, and the tiered one copies only
# its last hour, but loses its whole week: an empty leader deletes what was uploaded.
cluster: {brokers: 2, racks: 2}
topics:
  - {name: changelog, assignment: [[1, 2]], rate: 1MB/s, sizes: [2GB], config: {cleanup.policy: compact}}
  - name: events
    assignment: [[1, 2]]
    rate: 1MB/s
    config: {remote.storage.enable: true, local.retention.ms: 3600000}
faults:
  - {kind: disk_loss, broker: 2, at: 29d, for: 1m}
  - {kind: disk_loss, broker: all, at: 30d, for: 1m}
duration: 31d
