# Broker 2 dies with its disks. Under a new id, the dead one stays listed until each throttled move has ended. The crash
# of "broker 2" then strikes its replacement, and the next replacement takes the first id again.
cluster: {brokers: 3, racks: 3, controllers: {count: 1}, startup: 1s}
config: {min.insync.replicas: 2, auto.leader.rebalance.enable: false}
topics:
  - {name: orders, assignment: [[2, 3, 1]], rate: 1MB/s}
faults:
  - {name: disk, kind: disk_loss, broker: 2, at: 10s, every: 100s, for: 20s, new_id: true, delay: 9s, throttle: 5MB/s}
  - {name: crash, kind: crash, broker: 2, at: 70s, for: 15s}
duration: 200s
