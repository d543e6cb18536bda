# A cancelled move leaves both twins listed; the next hand-over must name the new broker only once.
seed: 1000001313
start: {state: healthy, logs: empty}
duration: 30d
topics:
  - {name: t0, rate: 1844/s, record.size: 302B, partitions: 1, replication.factor: 1,
    config: {
      min.insync.replicas: 2,
      unclean.leader.election.enable: true,
    }}
  - {name: t1, rate: 0.01/s, record.size: 1034B, partitions: 3, replication.factor: 1,
    config: {
    }}
consumers:
cluster: {brokers: 1, racks: 1, zones: 1, mode: zookeeper, version: "3.7",
  }
config: {
  }
faults:
  - {name: f1, kind: pause, at: 53773ms, broker: 1, for: 154418ms}
  - {name: f3, kind: cancel_reassignment, at: 152930ms}
  - {name: f9, kind: pause, at: 68952ms, controller: active, for: 178035ms}
  - {kind: disk_loss, at: 20320ms, leader_of: t1/2, for: 25ms, new_id: true, delay: 0s, throttle: 52348444B/s}
  - {kind: disk_loss, at: 160501ms, broker: 1, for: 3ms, new_id: true, delay: 5s, throttle: 20605239B/s}
  - {kind: add_broker, at: 49692ms, broker: 50, throttle: 5568983B/s}
