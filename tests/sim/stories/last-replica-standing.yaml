# KIP-966: the last replica loses power, and is elected again. The ELR waits for a whole log. Recovery from the
# longest log, a proposal, picks the best of those at hand.
cluster: {brokers: 3, racks: 3, writeback: 30s}
config: {min.insync.replicas: 2, auto.leader.rebalance.enable: false}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
faults:
  - {kind: stop, broker: 3, at: 40s, for: 30s}
  - {kind: isolate, broker: 3, from: [brokers], at: 60s, for: 4m}
  - {kind: stop, broker: 2, at: 100s, for: 100s}
  - {kind: power_loss, broker: 1, at: 110s, for: 30s}
policies:
  without-elr: {eligible.leader.replicas.version: 0}
  with-elr: {}
  longest-log: {unclean.recovery.strategy: aggressive}
duration: 6m
