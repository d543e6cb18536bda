# With unclean election on, the move to a new id elects nobody by itself; the periodic task does. The move then stays open,
# since only a later change of the partition could end it.
cluster: {brokers: 2, racks: 2, controllers: {count: 1}, startup: 2s}
config: {unclean.leader.election.enable: true, unclean.leader.election.interval.ms: 20000}
topics:
  - {name: orders, assignment: [[2]], rate: 100/s, record.size: 100B}
faults:
  - {kind: disk_loss, broker: 2, at: 3s, for: 14s, new_id: true, delay: 2s}
duration: 52s
