# A rack that is cut off keeps its own links: its brokers replicate to each other, and lead on as zombies.
cluster: {racks: {a: [1, 2], b: [3], c: [4]}}
config: {acks: 1, metadata.max.age.ms: 864000000, auto.leader.rebalance.enable: false}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: isolate, rack: a, from: [brokers, controllers], at: 60s, for: 1m}
duration: 3m
