# Brokers come back under new ids, and the throttled moves take half a day. A second loss meanwhile destroys a partition,
# which stays offline until an operator steps in. One in twenty machines stays dead after a power cut.
cluster: {brokers: 4, racks: 2, controllers: {count: 1, racks: [witness]}}
config: {retention.ms: 86400000, operator.unclean.election.delay: 4h}
topics: [{name: t, partitions: 4, replication.factor: 2, rate: 100/s}]
faults:
  - {name: disk, kind: disk_loss, broker: each, mtbf: 2y, for: {exponential: 1h}, new_id: true, throttle: 150KB/s}
  - {name: pdu, kind: power_loss, rack: {each: [rack-1]}, mtbf: 1y, for: 10m, never_back: 5%, replace_after: 1d, new_id: true}
record: totals
trials: 100
