# A leader that has lost ZooKeeper, but not its clients, acknowledges records that acks=1 then loses.
cluster: {brokers: 3, racks: 3, version: "2.8", mode: zookeeper}
config: {min.insync.replicas: 2, metadata.max.age.ms: 864000000, auto.leader.rebalance.enable: false}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: isolate, broker: 1, from: [controllers], at: 10s, for: 1m}
policies:
  one: {acks: 1}
  all: {acks: all}
duration: 2m
