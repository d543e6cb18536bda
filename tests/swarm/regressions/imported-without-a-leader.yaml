# A ZooKeeper-mode controller must elect the live member of an imported ISR that has no leader.
cluster: {brokers: 2, mode: zookeeper, version: "3.7"}
topics: [{name: orders, assignment: [[1, 2]], rate: 10/s, state: {0: {leader: none, isr: [2]}}}]
start: imported
duration: 1d
