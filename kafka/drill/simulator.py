"""Runs faultline on a story, and reads from its results the cluster that it laid out and what each trial did."""

import json
import os
import sqlite3
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import DrillError
from .outages import Outage, join_outages
from .trace import NO_LEADER, History, Reading, Run, Trace

PROGRAM = os.environ.get("FAULTLINE_PROGRAM", "faultline")

# Each with the prefix of the broker's settings for it.
INTERNAL_TOPICS = {"__consumer_offsets": "offsets.topic", "__transaction_state": "transaction.state.log"}
TIMERS_LEAD_S = 0.1  # A ZooKeeper-mode broker sets its timers just before it registers.
CHANGES = {"election", "unclean_election", "offline", "isr_shrink", "isr_expand", "elr_change", "reassignment"}


@dataclass(frozen=True)
class Node:
    id: int
    rack: str | None
    broker: bool
    voter: bool
    spare: bool = False  # It starts only when it replaces another broker.


@dataclass(frozen=True)
class Topic:
    name: str
    assignment: list[list[int]]
    rate: float
    record_size: int
    min_isr: int

    @property
    def interval(self) -> float:
        """Between one partition's records."""
        return len(self.assignment) / self.rate

    def partition_names(self) -> list[str]:
        return [f"{self.name}/{number}" for number in range(len(self.assignment))]


@dataclass(frozen=True)
class Layout:
    nodes: list[Node]
    topics: list[Topic]
    twins: dict[int, int]  # for each broker that is replaced, the id that replaces it


@contextmanager
def results(story: Path, *options: str) -> Iterator[sqlite3.Connection]:
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "story.db"
        command = [PROGRAM, "run", str(story), "-o", str(path), "--record", "events", "--plain", *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise DrillError(done.stderr.strip())
        with closing(sqlite3.connect(path)) as database:
            yield database


def layouts(story: Path) -> dict[str, Layout]:
    """By policy."""
    with results(story, "--trials", "1") as database:
        policies = database.execute("SELECT policy FROM policies ORDER BY id").fetchall()
        return {policy: _layout(database, policy) for (policy,) in policies}


def _layout(database: sqlite3.Connection, policy: str) -> Layout:
    assignments = defaultdict(list)
    query = "SELECT topic, replicas FROM partitions WHERE policy = ? ORDER BY partition"
    for topic, replicas in database.execute(query, [policy]):
        assignments[topic].append(json.loads(replicas))
    nodes = database.execute("SELECT node, rack, is_broker, is_voter FROM nodes WHERE policy = ?", [policy])
    topics = database.execute("SELECT topic, rate, record_size, min_isr FROM topics WHERE policy = ?", [policy])
    query = """SELECT old.broker, new.broker FROM events old JOIN events new USING (policy, trial)
               WHERE policy = ? AND old.kind = 'retired' AND new.kind = 'joined' AND new.cause = old.seq"""
    twins = dict(database.execute(query, [policy]))
    return Layout(
        [
            Node(node, rack, bool(broker or not voter), bool(voter), spare=not (broker or voter))
            for node, rack, broker, voter in nodes
            if broker or voter or node in twins.values()
        ],
        [Topic(name, assignments[name], rate, round(size), min_isr) for name, rate, size, min_isr in topics],
        twins,
    )


def simulate(story: Path, trace: Trace, trials: int) -> list[Run]:
    """One run for each trial, of a cluster like the drill's, whose servers start as its own did."""
    policy = trace.policy
    startups = ", ".join(f"{startup}s" for startup in trace.startups or [0])
    settings = [f"cluster.startup={{empirical: [{startups}]}}", "producers=1", "start.logs=empty"]
    if uptimes := trace.uptimes:
        settings.append(f"cluster.uptime={{uniform: [{min(uptimes)}s, {max(uptimes) + TIMERS_LEAD_S:.3f}s]}}")
    settings += [f"cluster.writeback={trace.writeback}s"] if trace.writeback is not None else []
    options = ["--trials", str(trials), "--outages", *(f"--set={setting}" for setting in settings)]
    with results(story, *options) as database:
        query = "SELECT acked, failed, duplicates FROM trials WHERE policy = ? ORDER BY trial"
        runs = [
            Run(defaultdict(History), acked, failed, 0, duplicates)
            for acked, failed, duplicates in database.execute(query, [policy])
        ]
        query = "SELECT topic || '/' || partition, leader, isr, elr, replicas FROM partitions WHERE policy = ?"
        for name, *state in database.execute(query, [policy]):
            for run in runs:
                _note(run.partitions[name], 0, *state)
        query = """SELECT trial, topic, partition, kind, time_s, records, leader, isr, elr, replicas
                   FROM events WHERE policy = ? AND topic IS NOT NULL ORDER BY trial, seq"""
        for trial, topic, partition, kind, time, records, *state in database.execute(query, [policy]):
            history = runs[trial].partitions[f"{topic}/{partition}"]
            if kind in CHANGES:
                _note(history, time, *state)
            elif kind == "outage":
                history.outages.append(Outage(time - records / 1e6, time))
            elif kind == "loss" and topic not in INTERNAL_TOPICS:
                runs[trial].lost += records
        query = """SELECT trial, consumer_group, cannot_read * duration_s, cannot_commit * duration_s,
                   reprocessed, skipped FROM consumer_trials, run WHERE policy = ?"""
        for trial, group, *figures in database.execute(query, [policy]) if trace.groups else []:
            runs[trial].readings[group] = Reading(*figures)
    for run in runs:
        for history in run.partitions.values():
            history.outages = join_outages(history.outages)
    return runs


def _note(history: History, time: float, leader: int | None, isr: str, elr: str, replicas: str) -> None:
    history.note(time, NO_LEADER if leader is None else leader, _brokers(isr), _brokers(elr))
    history.note_replicas(time, _brokers(replicas))


@cache
def _brokers(array: str) -> list[int]:
    return list(json.loads(array))
