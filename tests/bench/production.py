"""Prints a scenario shaped like a production cluster: production.py SEED BROKERS TOPICS > cluster.yaml

Topic sizes and rates are long-tailed, settings are mixed, and ten kinds of fault strike together. The shapes and
rates are model-chosen to be plausible; they are not measurements. The sizes in use are small (6 brokers, 40 topics),
usual (18, 400) and large (90, 3000).
"""

import json
import random
import sys
from typing import Any

Entry = dict[str, Any]


def lognormal(median: str, sigma: float) -> Entry:
    return {"lognormal": {"median": median, "sigma": sigma}}


FAULTS: list[Entry] = [
    {"name": "crash", "kind": "crash", "broker": "each", "mtbf": "180d", "for": lognormal("5m", 1)},
    {"name": "host", "kind": "power_loss", "broker": "each", "mtbf": "2y", "for": lognormal("15m", 1)},
    {"name": "disk", "kind": "disk_loss", "broker": "each", "mtbf": "50y", "for": {"exponential": "4h"}},
    {"name": "gc", "kind": "pause", "broker": "each", "mtbf": "90d", "for": lognormal("5s", 1)},
    {"name": "net", "kind": "isolate", "broker": "each", "mtbf": "1y", "for": lognormal("1m", 1.2)},
    {"name": "slow", "kind": "slow", "broker": "each", "mtbf": "2y", "for": {"exponential": "30m"}},
    {
        "name": "zone",
        "kind": "power_loss",
        "rack": "each",
        "mtbf": "10y",
        "for": {"exponential": "2h"},
        "stagger": {"exponential": "5m"},
    },
    {
        "name": "site",
        "kind": "power_loss",
        "node": "all",
        "mtbf": "30y",
        "spread": {"uniform": ["0s", "10m"]},
        "for": {"exponential": "1h"},
        "stagger": lognormal("10m", 1),
    },
    {
        "name": "cascade",
        "kind": "crash",
        "broker": "all",
        "mtbf": "15y",
        "spread": {"uniform": ["0s", "10m"]},
        "for": "10m",
        "stagger": {"exponential": "15m"},
    },
    {"name": "patching", "kind": "rolling_restart", "every": "30d"},
]


def topic(draw: random.Random, number: int) -> Entry:
    """A `core` topic is set up for durability; a `loose` one has two replicas or acks=1."""
    partitions = draw.choices([1, 3, 6, 12, 24, 48, 96, 192], [20, 20, 22, 18, 10, 6, 3, 1])[0]
    replicas = draw.choices([2, 3, 4], [8, 88, 4])[0]
    config: Entry = {}
    if replicas == 2:
        config["min.insync.replicas"] = 1
    if draw.random() < 0.15:
        config["acks"] = 1
    entry: Entry = {
        "name": f"{'loose' if config else 'core'}.{number}",
        "partitions": partitions,
        "replication.factor": replicas,
        "rate": f"{partitions * draw.lognormvariate(1.5, 1.6):.2f}/s",
        "record.size": f"{draw.choice([200, 500, 1000, 2000])}B",
        "producers": draw.choice([1, 3, 10, 40]),
        "keyed": draw.random() < 0.7,
    }
    if draw.random() < 0.3:
        config["retention.ms"] = draw.choice([1, 24, 72]) * 3_600_000
    if partitions > 3 and draw.random() < 0.3:
        entry["skew"] = round(draw.uniform(0.2, 1), 2)
    return {**entry, "config": config} if config else entry


def consumer(draw: random.Random, number: int, topics: list[str]) -> Entry:
    """Most groups read one topic, and a few read several."""
    return {
        "group": f"app-{number}",
        "topics": draw.sample(topics, draw.choices([1, 2, 3, 6], [65, 20, 10, 5])[0]),
        "members": draw.choice([1, 2, 3, 6, 12]),
        "client": draw.choices(["java", "librdkafka"], [70, 30])[0],
        "config": {"auto.offset.reset": draw.choice(["latest", "earliest"])},
    }


def with_consumers(cluster: Entry, seed: int, count: int) -> Entry:
    draw = random.Random(seed)
    topics = [entry["name"] for entry in cluster["topics"]]
    return {**cluster, "consumers": [consumer(draw, number, topics) for number in range(count)]}


def scenario(seed: int, brokers: int, topics: int) -> Entry:
    draw = random.Random(seed)
    return {
        "cluster": {"brokers": brokers, "racks": 3, "bandwidth": "400MB/s"},
        "config": {"min.insync.replicas": 2},
        "topics": [topic(draw, number) for number in range(topics)],
        "groups": {"core": ["core.*"], "loose": ["loose.*"]},
        "faults": FAULTS,
        "policies": {
            "clean": {"unclean.leader.election.enable": False},
            "unclean": {"unclean.leader.election.enable": True},
        },
        "duration": "1y",
        "trials": 20,
    }


if __name__ == "__main__":
    json.dump(scenario(*map(int, sys.argv[1:4])), sys.stdout, indent=1)
