# Rereads, skips and hanging transactions come mostly of a disk that dies while the other replica is away.
cluster: {brokers: 3, racks: 3, client_redeploy: 1h}
topics:
  - {name: orders, assignment: [[1, 2], [2, 3]], rate: 100/s, config: {transactional.id: shop}}
  - {name: clicks, assignment: [[3, 1], [1, 2]], rate: 500/s}
  - {name: __consumer_offsets, assignment: [[2, 3], [3, 1]], rate: 10/s, record.size: 100B}
  - {name: __transaction_state, assignment: [[1, 3]], rate: 30/s, record.size: 100B}
consumers:
  - {group: billing, topics: orders, members: 3, config: {isolation.level: read_committed}}
  - {group: search, topics: [orders, clicks], client: librdkafka}
  - {group: archive, topics: clicks, config: {auto.offset.reset: earliest}}
faults:
  - {name: crash, kind: crash, broker: each, mtbf: 120d, for: {exponential: 8h}}
  - {name: disk, kind: disk_loss, broker: each, mtbf: 2y, for: 12h}
policies:
  clean: {unclean.leader.election.enable: false}
  unclean: {unclean.leader.election.enable: true}
duration: 1y
trials: 100
