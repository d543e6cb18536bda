# A broker that crashes before a move reaches it recovers no log of that partition, whatever the last trial left.
seed: 1000019927
start: {state: healthy, logs: empty}
duration: 102948ms
topics:
  - {name: t0, rate: 1791/s, record.size: 579B, partitions: 1, replication.factor: 3,
    config: {
    }}
  - {name: t1, rate: 217/s, record.size: 118B, partitions: 1, replication.factor: 3,
    config: {
    }}
  - {name: t2, rate: 5/s, record.size: 1555B, partitions: 4, replication.factor: 3,
    config: {
    }}
cluster: {brokers: 6, racks: 3, zones: 2, mode: kraft, version: "4.1",
  startup: 1s,
  }
config: {
  }
faults:
  - {name: f6, kind: reassign, at: 5417ms, assignment: {t1/0: [2, 6, 3]}}
  - {name: f11, kind: crash, mtbf: 29446ms, broker: 3, for: 29ms}
