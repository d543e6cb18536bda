# Waiting for the ISR keeps writes going. A fixed delay that is too short does not.
cluster: {brokers: 3, racks: 3}
config: {min.insync.replicas: 2, auto.leader.rebalance.enable: false}
topics:
  - {name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}
faults:
  - {name: roll, kind: rolling_restart, at: 60s, for: 20s, delay: 1s}
policies:
  patient: {faults.roll.wait_for_isr: true}
  hasty: {faults.roll.wait_for_isr: false}
duration: 4m
