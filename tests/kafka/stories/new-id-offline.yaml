# The last replica in sync loses its disks, and is replaced under a new id. The new broker is neither eligible nor the last
# known leader, so the move waits. The operator's unclean election then picks the new, empty broker, which is listed first.
cluster: {brokers: 2, racks: 2, controllers: {count: 1}, startup: 2s}
topics:
  - {name: orders, assignment: [[2, 1]], rate: 100/s, record.size: 100B}
faults:
  - {kind: stop, broker: 1, at: 3s, for: 22s}
  - {kind: disk_loss, broker: 2, at: 10s, for: 22s, new_id: true}
  - {kind: elect, type: unclean, at: 45s}
duration: 54s
