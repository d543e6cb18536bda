# Uses nearly every key.
cluster:
  version: "4.1"
  racks: {/dc1/a: [1, 4], /dc1/b: [2, 5], /dc2/c: [3, 6]}
  controllers: {ids: [101, 102, 103], racks: [/dc1/a, /dc2/c, /dc3/witness]}
  down: [6]
  log_dirs: 2
  zone_latency: 12ms
  zone_bandwidth: 1Gbit/s
  writeback: {empirical: [30s, 5s]}
  daily: {swing: 40%, peak: 14h}
config: &shared
  min.insync.replicas: 2
  log.retention.hours: 48
topics:
  - {name: orders, partitions: 6, replication.factor: 3, rate: 600/s, skew: 1, idle: 20%, keyed: false, producers: 4}
  - name: pay.eu
    assignment: [[1, 2, 3], [6, 4, 5]]
    numbers: [2, 7]
    sizes: [5GB, 0]
    weights: [3, 1]
    rate: 2MB/s
    record.size: 500B
    state: {7: {leader: 4, isr: [4], elr: [6]}}
    config: {<<: *shared, acks: 1}
groups: {payments: ["pay.*"]}
assumed: {acks: producers use acks=all}
notes: [The failure rates are guesses.]
start: {state: imported, time: 2026-03-01 09:00:00+01:00}
failure_scale: 2
faults:
  - {name: burst, kind: crash, broker: random, count: 2, spread: 2m, mtbf: {weibull: {mean: 30d, shape: 0.7}}, for: 5m}
  - {name: pdu, kind: power_loss, rack: each, mtbf: 1y, for: {lognormal: {median: 1h, sigma: 1}}, stagger: 1m}
  - {kind: disk_loss, broker: {each: [1, 2]}, mtbf: 5y, for: {gamma: {mean: 1d, shape: 2}}}
  - {kind: isolate, zone: dc2, from: [brokers, controllers], at: 2026-03-01 10:00, until: 2026-03-01 10:30}
  - {kind: pause, controller: active, at: 2h, for: {uniform: [5s, 20s]}}
  - {kind: stop, leader_of: pay.eu/2, at: 3h, for: forever, enabled: false}
  - {kind: slow, broker: 2, partition: pay.eu/2, speed: 10%, at: 4h, for: 10m}
  - {kind: dir_failure, broker: 6, dir: 1, wiped: false, at: 5h, for: 10m}
  - {kind: rolling_restart, by: rack, wait_for_isr: false, delay: 5m, every: 7d}
  - {name: move, kind: reassign, assignment: {pay.eu/2: [4, 2, 3]}, throttle: 50MB/s, at: 6h}
  - {kind: elect, type: unclean, topics: orders, at: 7h}
  - {kind: set, config: {min.insync.replicas: 1}, topics: ["pay.*"], at: 8h}
policies:
  clean:
  operator: {operator.unclean.election.delay: {exponential: 30m}, faults.pdu.enabled: false}
  split: {groups: {payments: {unclean.recovery.strategy: balanced}}, topics.orders.rate: 60/s}
sweep: {replication.factor: [3, 4]}
duration: 30d
trials: 10
seed: 7
record: incidents
