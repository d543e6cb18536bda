# Every kind of fault and action, often, on a small cluster, under settings that lose records in every way.
cluster: {brokers: 6, racks: 3, zones: 2, log_dirs: 2, writeback: {uniform: [5s, 20s]}}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, partitions: 8, replication.factor: 3, rate: 800/s, record.size: 200B, skew: 1}
  - {name: logs, partitions: 4, replication.factor: 2, rate: 4000/s, record.size: 200B, config: {acks: 1}}
  - {name: beacons, assignment: [[1, 2], [3, 4]], rate: 50/s, keyed: false, config: {acks: 0, min.insync.replicas: 1}}
faults:
  - {name: crash, kind: crash, broker: each, mtbf: 3d, for: {exponential: 1h}}
  - {name: pdu, kind: power_loss, rack: each, mtbf: 4d, for: {exponential: 1h}, stagger: {exponential: 5m}}
  - {name: disk, kind: disk_loss, broker: each, mtbf: 8d, for: {exponential: 2h}}
  - {name: dir, kind: dir_failure, broker: each, mtbf: 8d, for: {exponential: 1h}}
  - {name: gc, kind: pause, node: each, mtbf: 6d, for: {exponential: 20s}}
  - {name: grey, kind: slow, broker: each, mtbf: 6d, for: {exponential: 10m}, speed: 20%}
  - {name: switch, kind: isolate, rack: random, mtbf: 3d, for: {exponential: 5m}, from: [brokers, controllers]}
  - {name: firewall, kind: isolate, broker: random, mtbf: 5d, for: 2m, from: clients}
  - {name: upgrade, kind: rolling_restart, every: 2d, for: 30s}
  - {name: move, kind: reassign, assignment: {beacons/1: [5, 6]}, at: 1d}
  - {name: relax, kind: set, config: {min.insync.replicas: 1}, topics: [orders], at: 3d}
  - {name: force, kind: elect, type: unclean, every: 5h}
policies:
  clean: {}
  unclean: {unclean.leader.election.enable: true}
  operator: {operator.unclean.election.delay: {uniform: [5m, 15m]}}
  zookeeper: {cluster.mode: zookeeper, cluster.version: "3.9"}
duration: 6d
trials: 3
