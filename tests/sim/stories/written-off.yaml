# A machine stays dead after a power cut, and is written off 30 s later. Its replacement waits for the rack's power.
cluster: {brokers: 3, racks: 3, controllers: {count: 1}, startup: 1s, writeback: 1s}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 100/s}
faults:
  - {name: pdu, kind: power_loss, rack: rack-3, at: 10s, for: 10s, never_back: 100%, replace_after: 30s}
  - {name: again, kind: power_loss, rack: rack-3, at: 45s, for: 15s}
policies:
  same-id:
  new-id: {faults.pdu.new_id: true}
duration: 80s
