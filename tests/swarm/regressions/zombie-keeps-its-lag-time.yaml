# Broker 1 thaws, and leads on as a zombie. Broker 2, which took over at 11 s, must give it the whole lag time.
cluster: {brokers: 3, racks: 3}
config: {broker.session.timeout.ms: 60000}
start: {state: imported}
topics: [{name: orders, assignment: [[2, 1]], rate: 10/s, state: {0: {isr: [1, 2], leader: 1}}}]
faults:
  - {kind: pause, broker: 1, at: 10s, for: 3s}
  - {kind: isolate, broker: 1, from: [controllers], at: 10s, for: 50s}
  - {kind: elect, type: preferred, at: 11s}
duration: 1m
