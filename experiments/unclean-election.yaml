# Should unclean leader election be on? Both policies meet the same faults, in the same simulated years.
# To ask it of your own cluster: faultline run unclean-election --cluster mine.yaml
notes:
  - >-
    Failures are set above their usual rates, with something taking down the whole site about once a year, so that a
    short run sees the trade-off. Put in your own rates before you act on the absolute figures.

cluster: {brokers: 12, racks: 3}
config: {min.insync.replicas: 2, acks: all}
topics:
  - {name: orders, partitions: 1000, replication.factor: 3, rate: 2000/s, record.size: 1KB}
  - {name: clicks, partitions: 2000, replication.factor: 3, rate: 20000/s, record.size: 500B}

faults:
  - {name: crash, kind: crash, broker: each, mtbf: 1y, for: {lognormal: {median: 10m, sigma: 1}}}
  - {name: disk, kind: disk_loss, broker: each, mtbf: 10y, for: {exponential: 8h}}
  - {name: rack, kind: power_loss, rack: each, mtbf: 3y, for: {exponential: 2h}, stagger: {exponential: 5m}}
  # In a power cut the batteries give out one by one. Afterwards some machines need a hand to come back.
  - name: site
    kind: power_loss
    node: all
    mtbf: 2y
    spread: {uniform: [0s, 10m]}
    for: {exponential: 20m}
    stagger: {lognormal: {median: 10m, sigma: 1.5}}
  # A bad release or an overload kills the brokers one after another, with their page caches intact.
  - name: cascade
    kind: crash
    broker: all
    mtbf: 2y
    spread: {uniform: [0s, 10m]}
    for: 10m
    stagger: {exponential: 15m}

policies:
  clean: {unclean.leader.election.enable: false}
  unclean: {unclean.leader.election.enable: true}
duration: 1y
trials: 100
