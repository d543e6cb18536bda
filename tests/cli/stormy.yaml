# A small cluster on which much goes wrong, so that every table has rows after a few short trials.
cluster: {brokers: 4, racks: 2}
topics:
  - {name: orders, partitions: 6, replication.factor: 3, rate: 600/s, config: {min.insync.replicas: 2}}
  - {name: logs, partitions: 4, replication.factor: 2, rate: 2000/s, config: {acks: 1}}
groups: {payments: [orders], rest: [logs]}
faults:
  - {name: crash, kind: crash, broker: each, mtbf: 12h, for: {exponential: 1h}}
  - {name: disk, kind: disk_loss, broker: each, mtbf: 4d, for: {exponential: 2h}}
policies:
  clean: {unclean.leader.election.enable: false}
  unclean: {unclean.leader.election.enable: true}
duration: 1d
trials: 12
