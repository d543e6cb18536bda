# A real trade-off, under names that a terminal, a spreadsheet or a browser might act on.
cluster:
  racks: {"서울-a": [1, 4], "<b>b</b>": [2, 5], c: [3, 6]}
config: {min.insync.replicas: 1, eligible.leader.replicas.version: 0}
topics:
  - {name: orders, partitions: 6, replication.factor: 2, rate: 60/s}
  - {name: logs, partitions: 2, replication.factor: 2, rate: 10/s}
groups: {"결제": [orders], "a.b<c": [logs]}
faults:
  - {name: "</script><img src=x onerror=alert(1)>", kind: crash, broker: each, mtbf: 20d, for: {exponential: 1d}}
  - {name: "@disk", kind: disk_loss, broker: each, mtbf: 20y, for: 1h}
policies:
  "=1+1": {unclean.leader.election.enable: false}
  "비정상 '<!--": {unclean.leader.election.enable: true}
notes: ["Brokers fail far more often here than <i>real</i> ones."]
duration: 1y
trials: 300
