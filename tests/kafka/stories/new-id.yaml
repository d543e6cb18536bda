# Broker 2 dies with its disks, and broker 4 starts in its place. The replicas are moved there under a throttle, and the dead
# id stays listed until then. A later stop of "broker 2" strikes the new one.
cluster: {brokers: 3, racks: 3, controllers: {count: 1}, startup: 2s}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, assignment: [[1, 2, 3], [2, 3, 1]], rate: 20/s, record.size: 40KB}
faults:
  - {kind: disk_loss, broker: 2, at: 5s, for: 15s, new_id: true, delay: 4s, throttle: 2MB/s}
  - {kind: stop, broker: 2, at: 55s, for: 30s}
duration: 64s
