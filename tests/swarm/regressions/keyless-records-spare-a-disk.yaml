# Once the busy partition is blocked, all records turn to the quiet one. Broker 2 must not fill before they do so.
cluster: {brokers: 3, disk: 100MB}
start: {logs: empty}
topics: [{name: clicks, assignment: [[1, 2], [2]], weights: [999, 1], rate: 1000/s, keyed: false}]
faults: [{kind: crash, broker: 1, at: 10s, for: 1m}]
duration: 1m
