# What each acks setting loses when the leader is killed, and what retries repeat without idempotence.
cluster: {brokers: 3, racks: 3}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 100000/s, record.size: 10B}
faults:
  - {kind: crash, broker: 1, at: 10s, for: 20s}
policies:
  zero: {acks: 0}
  one: {acks: 1}
  all: {acks: all}
  not-idempotent: {enable.idempotence: false}
duration: 42s
