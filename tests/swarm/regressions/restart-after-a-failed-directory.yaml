# The stall after a failed directory must not outlast its reason when the broker restarts.
seed: 97790
duration: 30d
topics:
  - {name: t0, rate: 16/s, record.size: 290B, partitions: 4, replication.factor: 2,
    config: {
    }}
  - {name: t1, rate: 1/s, record.size: 402B, partitions: 4, replication.factor: 3,
    config: {
    }}
  - {name: t2, rate: 450/s, record.size: 180B, partitions: 2, replication.factor: 3,
    config: {
    }}
cluster: {brokers: 3, racks: 2, zones: 2, mode: kraft, version: "4.4",
  controllers: {count: 1, combined: true},
  log_dirs: 3,
  }
config: {
  }
faults:
  - {name: f0, kind: dir_failure, at: 380000ms, rack: random, for: 130000ms, wiped: false}
  - {name: f7, kind: dir_failure, at: 390000ms, leader_of: t2/1, for: 0ms, wiped: true}
