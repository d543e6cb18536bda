"""Prints faultline's speed as ratios to the yardsticks of baseline.c. docs/performance.md gives the method."""

import argparse
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Run:
    wall_s: float
    cpu_s: float
    peak_bytes: int
    file_bytes: int
    changes: int
    events: int

    @property
    def changes_per_cpu_s(self) -> float:
        return self.changes / self.cpu_s

    @property
    def events_per_wall_s(self) -> float:
        return self.events / self.wall_s


@dataclass(frozen=True)
class Round:
    heap_rate: float
    one_thread: Run
    two_threads: Run
    large: Run
    insert_rate: float
    recorded: Run


# What is measured, how it is shown, and how one round gives it.
FIGURES: list[tuple[str, str, Callable[[Round], float]]] = [
    ("heap loop, events a CPU second", "{:.1f} M", lambda r: r.heap_rate / 1e6),
    ("speed.yaml, changes a CPU second", "{:.1f} M", lambda r: r.one_thread.changes_per_cpu_s / 1e6),
    ("  against the heap loop", "{:.2f}x", lambda r: r.one_thread.changes_per_cpu_s / r.heap_rate),
    ("  two threads against one", "{:.2f}x", lambda r: r.one_thread.wall_s / r.two_threads.wall_s),
    ("insert loop, rows a CPU second", "{:.2f} M", lambda r: r.insert_rate / 1e6),
    ("speed.yaml, events recorded a wall second", "{:.2f} M", lambda r: r.recorded.events_per_wall_s / 1e6),
    ("  against the insert loop", "{:.2f}x", lambda r: r.recorded.events_per_wall_s / r.insert_rate),
    ("  bytes an event", "{:.1f}", lambda r: r.recorded.file_bytes / r.recorded.events),
    ("large.yaml, peak memory on one thread", "{:.0f} MB", lambda r: r.large.peak_bytes / 1e6),
    (
        "  cost of a change against speed.yaml",
        "{:.2f}x",
        lambda r: r.one_thread.changes_per_cpu_s / r.large.changes_per_cpu_s,
    ),
]


def baseline(*arguments: str | Path) -> float:
    return float(subprocess.check_output([ROOT / "build/baseline", *arguments]))


def run(scratch: Path, scenario: str, *options: str) -> Run:
    """Times the whole process: reading the scenario, the trials, the statistics and closing the file."""
    database = scratch / "run.db"
    command = [str(ROOT / "build/faultline"), "run", str(ROOT / "tests/scenarios" / scenario), "-o", str(database)]
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        with subprocess.Popen([*command, *options], stdout=log, stderr=log) as process:
            _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        if status != 0:
            log.seek(0)
            sys.exit(f"{scenario} failed:\n{log.read()}")
    with closing(sqlite3.connect(database)) as connection:
        (changes,) = connection.execute("SELECT sum(changes) FROM trials").fetchone()
        (events,) = connection.execute("SELECT count(*) FROM events").fetchone()
    file_bytes = database.stat().st_size
    database.unlink()
    return Run(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, file_bytes, changes, events)


def measure_round() -> Round:
    """Each yardstick runs beside the work that it measures, so that both meet the same machine."""
    totals = ("--record", "totals", "--jobs")
    # Not in /tmp, which may be memory: recording should pay for the disk that results go to.
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as directory:
        scratch = Path(directory)
        return Round(
            heap_rate=baseline("heap"),
            one_thread=run(scratch, "speed.yaml", "--trials", "100", *totals, "1"),
            two_threads=run(scratch, "speed.yaml", "--trials", "100", *totals, "2"),
            large=run(scratch, "large.yaml", *totals, "1"),
            insert_rate=baseline("insert", scratch / "baseline.db"),
            recorded=run(scratch, "speed.yaml", "--record", "events"),
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="how many times to measure everything (default 5)")
    count = parser.parse_args().rounds
    if count < 1:
        parser.error("--rounds must be at least 1")
    rounds = []
    for number in range(1, count + 1):
        print(f"round {number} of {count}", file=sys.stderr)
        rounds.append(measure_round())
    print(f"{'':42}{'median':>10}{'least':>10}{'most':>10}")
    for name, form, figure in FIGURES:
        values = [figure(r) for r in rounds]
        print(f"{name:42}" + "".join(f"{form.format(pick(values)):>10}" for pick in (median, min, max)))


if __name__ == "__main__":
    main()
