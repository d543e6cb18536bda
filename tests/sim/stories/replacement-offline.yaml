# The last replica in sync loses its disks. Under its old id it is elected as the last known leader, though empty. A new id
# is no such thing: the move has no leader to copy from, and the partition waits for the operator's unclean election.
cluster: {brokers: 2, racks: 2, controllers: {count: 1}, startup: 1s}
config: {operator.unclean.election.delay: 60s}
topics:
  - {name: orders, assignment: [[1, 2]], rate: 100/s}
faults:
  - {name: crash, kind: crash, broker: 1, at: 10s, for: 30s}
  - {name: disk, kind: disk_loss, broker: 2, at: 25s, for: 25s}
policies:
  same-id:
  new-id: {faults.disk.new_id: true}
duration: 120s
