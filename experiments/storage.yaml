# How should a broker that has lost its disks be replaced, and what does tiered storage change? Each choice is played
# on network volumes, of which 0.15% are lost a year, and on local disks, which go with their machines: 5% a year.
profile: cloud
notes:
  - >-
    This cannot choose between kinds of disk: how often each is lost is a guess, and price and latency are left out.
    Disks are lost one at a time, remote storage never fails, and nobody forces an unclean election.

cluster: {brokers: 12, racks: 3, rack_latency: 2ms}
config: {min.insync.replicas: 2, acks: all, local.retention.ms: 21600000}  # 6 hours of the 7 days, if tiered
topics:
  - {name: orders, partitions: 60, replication.factor: 3, rate: 6000/s, record.size: 1KB}

policies:
  same-id:  # It starts empty, and copies at full speed.
  new-id: &new {faults.disk.new_id: true, faults.disk.throttle: 20MB/s}
  same-id-tiered: {remote.storage.enable: true}
  new-id-tiered: {<<: *new, remote.storage.enable: true}
sweep: {faults.disk.mtbf: [0.15%/y, 5%/y]}
duration: 1y
trials: 1000
record: totals  # explain and describe play a trial again when they need its events
