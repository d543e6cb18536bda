"""Scenarios that each differ from speed.yaml in one way, to show where the model is slower. JSON is also YAML."""

from typing import Any

Scenario = dict[str, Any]
CRASH = {"kind": "crash", "broker": "each", "mtbf": "30d", "for": {"exponential": "10m"}}


def topics(sizes: list[int], replicas: int = 3, **more: float) -> list[Scenario]:
    return [
        {"name": f"topic-{index}", "partitions": size, "replication.factor": replicas, "rate": f"{10 * size}/s", **more}
        for index, size in enumerate(sizes)
    ]


def scenario(**changes: Any) -> Scenario:
    return {
        "cluster": {"brokers": 30, "racks": 3},
        "config": {"min.insync.replicas": 2},
        "topics": topics([1500, 1000, 500]),
        "faults": [CRASH],
        "duration": "1y",
        "trials": 40,
        **changes,
    }


def struck_by(kind: str, **more: str) -> Scenario:
    return scenario(faults=[{**CRASH, "kind": kind, **more}])


WORKLOADS: dict[str, Scenario] = {
    "replication factor 5": scenario(topics=topics([1500, 1000, 500], replicas=5)),
    "skewed traffic": scenario(topics=topics([1500, 1000, 500], skew=1)),
    "three brokers, 12 partitions": scenario(cluster={"brokers": 3}, topics=topics([12]), trials=10_000),
    "300 topics of 1 to 48 partitions": scenario(topics=topics([1, 1, 3, 3, 6, 6, 8, 12, 12, 48] * 30)),
    "3,000 topics of one partition": scenario(topics=topics([1] * 3000)),
    "a storm: each broker crashes hourly": scenario(faults=[{**CRASH, "mtbf": "1h"}], duration="1d", trials=20),
    "ZooKeeper": scenario(cluster={"brokers": 30, "racks": 3, "mode": "zookeeper", "version": "3.9"}),
    "rolling restarts": scenario(faults=[{"kind": "rolling_restart", "every": "30d"}]),
    "power cuts": struck_by("power_loss"),
    "lost disks": struck_by("disk_loss"),
    "isolated brokers": struck_by("isolate"),
    "slow brokers": struck_by("slow"),
}

SHORT_TRIALS = scenario(cluster={"brokers": 3}, topics=topics([3]), duration="1d", trials=1_000_000)
