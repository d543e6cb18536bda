"""What happened in one run of a story, real or simulated, and the file in which a real run is kept."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from .outages import Outage

NO_LEADER = -1


class State(NamedTuple):
    leader: int
    isr: tuple[int, ...]  # Sorted, as is the ELR: no election consults their order.
    elr: tuple[int, ...]


class Change(NamedTuple):
    time: float
    state: State


class Move(NamedTuple):
    time: float
    replicas: tuple[int, ...]  # sorted


@dataclass
class History:
    """One partition's."""

    changes: list[Change] = field(default_factory=list)
    outages: list[Outage] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)

    def note(self, time: float, leader: int, isr: list[int], elr: list[int]) -> None:
        """The first call gives the state at the start. A record that changes none of the three is left out."""
        state = State(leader, tuple(sorted(isr)), tuple(sorted(elr)))
        if not self.changes or self.changes[-1].state != state:
            self.changes.append(Change(round(max(time, 0.0), 3), state))

    def note_replicas(self, time: float, replicas: list[int]) -> None:
        if not self.moves or self.moves[-1].replicas != tuple(sorted(replicas)):
            self.moves.append(Move(round(max(time, 0.0), 3), tuple(sorted(replicas))))

    @property
    def states(self) -> list[State]:
        return [change.state for change in self.changes]


class Reading(NamedTuple):
    """A consumer group's totals, in seconds and records."""

    cannot_read: float  # the mean over its partitions
    cannot_commit: float
    reprocessed: int
    skipped: int


@dataclass
class GroupRun:
    """What a real consumer group went through."""

    uncommitted: list[Outage]
    silent: dict[str, list[Outage]] = field(default_factory=dict)  # It got nothing from the partition,
    blocked: dict[str, list[Outage]] = field(default_factory=dict)  # and not merely because the producer had stalled.
    reprocessed: int = 0
    skipped: int = 0

    def totals(self, stalls: dict[str, list[Outage]]) -> Reading:
        cannot_read = sum(spell.length for spells in stalls.values() for spell in spells) / max(len(stalls), 1)
        return Reading(cannot_read, sum(spell.length for spell in self.uncommitted), self.reprocessed, self.skipped)


@dataclass
class Run:
    partitions: dict[str, History]  # by "topic/number"
    acked: int
    failed: int
    lost: int
    duplicates: int | None = None  # None where a recording did not count them
    readings: dict[str, Reading] = field(default_factory=dict)  # of a trial, by consumer group

    @property
    def moving_time(self) -> float:
        """From the first change of any partition's replicas to the last."""
        times = [move.time for history in self.partitions.values() for move in history.moves[1:]]
        return max(times, default=0.0) - min(times, default=0.0)


@dataclass
class Trace:
    """A real run."""

    policy: str
    story_digest: str
    kafka: str
    rates: dict[str, float]  # records a second, by topic
    startups: list[float]  # of each restart, in seconds
    longest_stall: float  # the latest that the harness's own timer fired; a stalled machine spoils the timings
    nodes: list[tuple[float, int, str]]  # what happened to the servers, from their first launch; it is not compared
    run: Run
    groups: dict[str, GroupRun] = field(default_factory=dict)
    keyless: list[str] = field(default_factory=list)  # topics
    throttled: bool = False
    writeback: float | None = None

    @property
    def uptimes(self) -> list[float]:
        """How long before the story each broker registered, and was unfenced. It sets its timers in between."""
        return [-time for time, _, what in self.nodes if time < 0 and what in ("register", "unfence")]

    @property
    def written(self) -> list[str]:
        """The partitions that have a producer to notice an outage."""
        topics = {topic for topic, rate in self.rates.items() if rate > 0 and topic not in self.keyless}
        return [name for name in self.run.partitions if name.split("/")[0] in topics]

    def save(self, path: Path) -> None:
        """JSON with a line to each event, partition or group, so that a new recording reads well as a diff."""
        head = asdict(self)
        nodes, run, groups = head.pop("nodes"), head.pop("run"), head.pop("groups")
        partitions, _ = run.pop("partitions"), run.pop("readings")
        fields = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in (head | run).items()]
        fields.append(' "nodes": [\n' + ",\n".join(f"  {json.dumps(event)}" for event in nodes) + "\n ]")
        for key, items in {"partitions": partitions, "groups": groups}.items():
            lines = [
                f"\n  {json.dumps(name)}: {json.dumps(each, separators=(',', ':'))}" for name, each in items.items()
            ]
            fields.append(f' "{key}": {{{",".join(lines)}\n }}')
        path.parent.mkdir(exist_ok=True)
        path.write_text("{\n" + ",\n".join(fields) + "\n}\n")

    @staticmethod
    def load(path: Path) -> "Trace":
        fields = json.loads(path.read_text())
        partitions = {
            name: History(
                [Change(time, State(leader, tuple(isr), tuple(elr))) for time, (leader, isr, elr) in saved["changes"]],
                _spells(saved["outages"]),
                [Move(time, tuple(replicas)) for time, replicas in saved.get("moves", [])],
            )
            for name, saved in fields.pop("partitions").items()
        }
        groups = {
            name: GroupRun(
                _spells(saved["uncommitted"]),
                {partition: _spells(spells) for partition, spells in saved["silent"].items()},
                {partition: _spells(spells) for partition, spells in saved["blocked"].items()},
                saved["reprocessed"],
                saved["skipped"],
            )
            for name, saved in fields.pop("groups", {}).items()
        }
        run = Run(partitions, *(fields.pop(total, None) for total in ("acked", "failed", "lost", "duplicates")))
        return Trace(**fields, run=run, groups=groups)


def _spells(saved: list[list[float]]) -> list[Outage]:
    return [Outage(*spell) for spell in saved]


def trace_path(story: Path, policy: str) -> Path:
    return story.parent / "traces" / f"{story.stem}.{quote(policy, safe='')}.json"


def story_digest(story: Path) -> str:
    """Ties a trace to the story that it was recorded from. Comment lines may change."""
    lines = [line for line in story.read_text().splitlines() if not line.startswith("#")]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]
