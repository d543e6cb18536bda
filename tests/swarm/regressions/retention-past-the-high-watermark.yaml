# A follower that copies nothing holds the high watermark, and with it retention, for as long as it is in the ISR.
cluster: {brokers: 2}
config: {retention.ms: 2000, segment.ms: 1000}
topics: [{name: orders, assignment: [[1, 2]], rate: 100/s}]
faults:
  - {kind: slow, broker: 2, speed: 0, at: 10s, for: 2m}
duration: 1d
