# Lowering min ISR lets writes through, and empties the ELR. A producer needs no controller to change its acks.
cluster: {brokers: 2, racks: 2, controllers: {count: 1}}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, assignment: [[1, 2]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: stop, broker: 2, at: 10s, for: forever}
  - {kind: set, config: {min.insync.replicas: 1}, at: 30s}
  - {kind: set, config: {min.insync.replicas: 2}, at: 40s}
  - {kind: crash, controller: all, at: 50s, for: forever}
  - {kind: set, config: {acks: 1}, at: 60s}
duration: 2m
