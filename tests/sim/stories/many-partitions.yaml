# The controller is killed with a broker, and later a broker is stopped. With ZooKeeper the new controller first reads
# all 20,000 partitions, and each change costs more.
cluster: {brokers: 3, racks: 3, version: "3.9", controllers: {count: 3, combined: true}}
config: {auto.leader.rebalance.enable: false}
topics:
  - {name: orders, partitions: 20000, replication.factor: 2, rate: 0/s}
faults:
  - {kind: crash, controller: active, at: 10s, for: 1m}
  - {kind: stop, broker: 2, at: 3m, for: forever}
sweep: {cluster.mode: [kraft, zookeeper]}
duration: 4m
