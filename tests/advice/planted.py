"""Generates sound clusters, plants flaws in them, and holds `faultline advise` to the remedies.

planted.py [COUNT]    so many flawed clusters (ten), each with three flaws, and then the sound ones
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

Entry = dict[str, Any]
PROGRAM = os.environ.get("FAULTLINE_PROGRAM", str(Path(__file__).resolve().parents[2] / "build" / "faultline"))
RACKS = ("a", "b", "c")
LONG_OUTAGES = [
    {"kind": kind, "broker": "each", "mtbf": mtbf, "for": {"exponential": length}}
    for kind, mtbf, length in (("stop", "20d", "12h"), ("power_loss", "130d", "1h"), ("disk_loss", "1y", "1h"))
]


def faultline(scenario: Entry, command: str, *options: str, status: int = 0) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scenario.yaml")
        path.write_text(json.dumps(scenario))
        done = subprocess.run([PROGRAM, command, path, *options], capture_output=True, text=True, check=False)
    if done.returncode != status:
        raise AssertionError(f"{command} gave {done.returncode}: {done.stderr}")
    return done


def answer(scenario: Entry, command: str, *options: str, status: int = 0) -> Any:
    return json.loads(faultline(scenario, command, "--format", "json", *options, status=status).stdout)


def sound(seed: int) -> Entry:
    """Three replicas, one in each rack, with min ISR 2 and acks=all."""
    draw = random.Random(seed)
    each = draw.choice([2, 3])
    racks = {name: [index + 1 + 3 * nth for nth in range(each)] for index, name in enumerate(RACKS)}
    topics = []
    for number in range(draw.randint(4, 6)):
        rows = [[racks[RACKS[(row + slot) % 3]][row % each] for slot in range(3)] for row in range(6)]
        topics.append({"name": f"t{number}", "assignment": rows, "rate": f"{draw.randint(100, 900)}/s", "config": {}})
    return {
        "cluster": {"version": "4.1", "racks": racks},
        "config": {"min.insync.replicas": 2, "retention.ms": 86_400_000},
        "topics": topics,
        "profile": draw.choice(["cloud", "datacentre", "kubernetes"]),
        "seed": seed,
    }


def replicas(count: int, min_isr: int, name: str = "") -> Callable[[Entry, Entry], None]:
    def plant(_: Entry, topic: Entry) -> None:
        topic["assignment"] = [row[:count] for row in topic["assignment"]]
        topic["config"]["min.insync.replicas"] = min_isr
        topic["name"] = name or topic["name"]

    return plant


def setting(key: str, value: object) -> Callable[[Entry, Entry], None]:
    return lambda _, topic: topic["config"].update({key: value})


def share_a_rack(scenario: Entry, topic: Entry) -> None:
    topic["assignment"] = [[*scenario["cluster"]["racks"]["a"][:2], 2] for _ in topic["assignment"]]


def lose_elr(scenario: Entry, _: Entry) -> None:
    """No flaw at the profiles' rates: as in experiments/elr.yaml, it takes outages long enough to overlap."""
    scenario["config"]["eligible.leader.replicas.version"] = 0
    scenario.pop("profile")
    scenario["faults"] = LONG_OUTAGES


def crowd_the_quorum(scenario: Entry, _: Entry) -> None:
    scenario["cluster"]["controllers"] = {"racks": ["a", "a", "b"]}


def overload(scenario: Entry, topic: Entry) -> None:
    """Three brokers hold a topic whose traffic leaves them little room to catch up."""
    topic.update(assignment=[[1, 2, 3]] * 12, rate="45MB/s")
    scenario["cluster"]["bandwidth"] = "100MB/s"


# Each flaw, and its remedy.
FLAWS: list[tuple[Callable[[Entry, Entry], None], str]] = [
    (replicas(1, 1), "add-replicas"),
    (setting("acks", 1), "acks-all"),
    (share_a_rack, "spread-racks"),
    (setting("min.insync.replicas", 3), "lower-min-isr"),
    (setting("unclean.leader.election.enable", True), "forbid-unclean"),
    (crowd_the_quorum, "controllers"),
    (replicas(2, 2), "add-replicas"),
    (setting("min.insync.replicas", 1), "raise-min-isr"),
    (replicas(1, 1, "__consumer_offsets"), "internal-topics"),
    (lose_elr, "elr"),
    (overload, "balance-brokers"),
]


def flawed(seed: int) -> tuple[Entry, list[tuple[str, str]]]:
    """A cluster with the next three flaws, and for each the remedy and a topic that needs it."""
    scenario = sound(seed)
    wanted = []
    for nth, topic in enumerate(scenario["topics"][:3]):
        plant, remedy = FLAWS[(3 * seed + nth) % len(FLAWS)]
        plant(scenario, topic)
        wanted.append((remedy, topic["name"]))
    return scenario, wanted


def missed(ranked: list[Entry], wanted: list[tuple[str, str]]) -> list[tuple[str, str]]:
    first_five = {(change["remedy"], topic) for change in ranked[:5] for topic in change["topics"]}
    return [each for each in wanted if each not in first_five]


def main() -> int:
    failures = 0
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 10):
        scenario, wanted = flawed(seed)
        advice = answer(scenario, "advise")
        unadvised = missed(advice["changes"], wanted)
        failures += len(unadvised)
        advised = [change["remedy"] for change in advice["changes"]]
        print(seed, scenario.get("profile", "long outages"), "advised", advised, "missed", unadvised, flush=True)
    for seed in range(3):
        advice = answer(sound(seed), "advise")
        failures += len(advice["changes"])
        print(seed, "sound:", advice["headline"], flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
