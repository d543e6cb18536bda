cluster:
  racks: {'Hall 3': [1, 2], b: [3, 4, 9]}
  controllers: {count: 5}
config: {acks: 1, min.insync.replicas: 3}
topics:
  - {name: '*', rate: 7/s}
  - {name: 'parcel-*', rate: 2MB/s, config: {acks: all}}
  - {name: gone, rate: 1/s}
groups: {parcels: ['parcel-*']}
faults:
  - {kind: stop, broker: 1, at: 1m, for: 1m}
