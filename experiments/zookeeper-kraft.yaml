# What does the controller's crash cost as partitions grow? In both modes the controller is a broker too, so the same
# partitions lose their leader. A new ZooKeeper-mode controller must first read every partition; a KRaft one has them.
# results/README.md in the source tree has the findings, and says where the rates come from.
notes:
  - >-
    The times that a controller takes for each partition are parameters of the model, not measurements of your cluster.

cluster: {brokers: 30, racks: 3}
config: {min.insync.replicas: 2, acks: all}
topics:
  - {name: orders, partitions: 1000, replication.factor: 3, rate: 20000/s, record.size: 1KB}

faults:
  - {name: crash, kind: crash, controller: active, mtbf: 130d, for: {lognormal: {median: 5m, sigma: 1}}}

overrides: {cluster.version: "3.9"}  # the last release that has both modes
policies:
  kraft: {cluster.mode: kraft, cluster.controllers.combined: true}
  zookeeper: {cluster.mode: zookeeper}
sweep: {partitions: [1000, 10000, 50000, 200000]}
duration: 1y
trials: 30
record: totals  # explain and describe play a trial again when they need its events
