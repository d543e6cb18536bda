"""Prints faultline's speed beside its targets. docs/performance.md gives the method."""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import production
from workloads import SHORT_TRIALS, WORKLOADS

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/faultline"
SCENARIOS = ROOT / "tests/scenarios"
REFERENCE_HEAP_RATE = 12e6  # targets in seconds are for a machine on which the heap loop makes this many a second
TOTALS = ("--plain", "--record", "totals", "--jobs")
SIZES = {"small": (6, 40), "usual": (18, 400), "large": (90, 3000)}
UNTUNED_SEEDS = range(102, 107)
LOOSEST = """SELECT max((high - low) / 2 / mean
    / CASE metric WHEN 'p_loss' THEN 0.1 WHEN 'lost' THEN 0.25 ELSE 0.05 END)
    FROM (SELECT metric, mean, low, high FROM estimates UNION ALL SELECT metric, mean, low, high FROM group_estimates)
    WHERE metric IN ('p_loss', 'lost', 'unwritable')"""


class Unmeasured(Exception):
    pass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float


def timed(*command: str | Path) -> Cost:
    """Times the whole process: reading the scenario, the trials, the statistics and closing the file."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log) as process:
            _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        if status != 0:
            log.seek(0)
            raise Unmeasured(log.readline().strip() or f"wait status {status}")
    return Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def run(database: Path, scenario: str | Path, *options: str | Path, launcher: Sequence[str] = ()) -> Cost:
    database.unlink(missing_ok=True)
    return timed(*launcher, PROGRAM, "run", SCENARIOS / scenario, "-o", database, *options)


def query(database: Path, sql: str) -> float:
    with closing(sqlite3.connect(database)) as connection:
        return float(connection.execute(sql).fetchone()[0])


def baseline(*arguments: str | Path) -> float:
    return float(subprocess.check_output([ROOT / "build/baseline", *arguments]))


def model(database: Path) -> Iterator[Figure]:
    heap_rate = baseline("heap")
    yield Figure("heap loop, events a CPU second", heap_rate / 1e6, "M")
    cost = run(database, "speed.yaml", "--trials", "60", *TOTALS, "1")
    rate = query(database, "SELECT sum(changes) FROM trials") / cost.cpu_s
    yield Figure("speed.yaml, changes a CPU second", rate / 1e6, "M")
    yield Figure("  against the heap loop", rate / heap_rate, "x", at_least=0.7)
    cost = run(database, "large.yaml", *TOTALS, "1")
    large_rate = query(database, "SELECT sum(changes) FROM trials") / cost.cpu_s
    yield Figure("large.yaml, cost of a change against speed.yaml", rate / large_rate, "x", at_most=3)
    yield Figure("  peak memory on one thread", cost.peak_mb, "MB", at_most=300)


def production_file(folder: Path, seed: int, size: str) -> Path:
    path = folder / "production.yaml"
    path.write_text(json.dumps(production.scenario(seed, *SIZES[size])))
    return path


def plain(database: Path) -> Iterator[Figure]:
    """The model's own rate, on clusters shaped like those in production."""
    for size, trials in (("small", 100), ("usual", 10), ("large", 2)):
        heap_rate = baseline("heap")
        cost = run(
            database, production_file(database.parent, UNTUNED_SEEDS[0], size), "--trials", str(trials), *TOTALS, "1"
        )
        rate = query(database, "SELECT sum(changes) FROM trials") / cost.cpu_s
        yield Figure(f"production, {size}: changes against the heap loop", rate / heap_rate, "x", at_least=0.5)


def time_to_answer(
    database: Path, name: str, scenario: Path, limit_s: float, *options: str, patience: float = 10
) -> Iterator[Figure]:
    """Gives up after `patience` times the target."""
    scale = baseline("heap") / REFERENCE_HEAP_RATE
    goal = (
        "--precision",
        "10%",
        "--time-limit",
        f"{patience * limit_s / scale:.0f}s",
        "--record",
        "totals",
        "--jobs",
        "1",
    )
    cost = run(database, scenario, *goal, *options)
    loosest = query(database, LOOSEST)
    if loosest <= 1:
        yield Figure(f"{name}, scaled CPU time to an answer", cost.cpu_s * scale, "s", at_most=limit_s)
    yield Figure(f"{name}, loosest figure against its precision", loosest, "x", at_most=1)
    yield Figure(f"{name}, peak memory", cost.peak_mb, "MB", at_most=2**30 / 1e6)


def answer(database: Path) -> Iterator[Figure]:
    for size, limit_s in (("small", 6), ("usual", 30)):
        for seed in UNTUNED_SEEDS:
            yield from time_to_answer(database, size, production_file(database.parent, seed, size), limit_s)
    usual = production_file(database.parent, UNTUNED_SEEDS[0], "usual")
    yield from time_to_answer(database, "usual, other faults", usual, 30, "--profile", "datacentre")


def large(database: Path) -> Iterator[Figure]:
    for seed in UNTUNED_SEEDS:
        yield from time_to_answer(database, "large", production_file(database.parent, seed, "large"), 300, patience=1)


def applications(database: Path) -> Iterator[Figure]:
    """Groups need more room in the file, so both runs get enough for all the episodes that they want."""
    bare = production.scenario(UNTUNED_SEEDS[0], *SIZES["usual"])
    scenario = database.with_name("applications.yaml")
    for method, options in (("plain", ("--plain", "--trials", "10")), ("with episodes", ("--max-size", "8GB"))):
        seconds = []
        for name, cluster in (("no", bare), ("1,000", production.with_consumers(bare, UNTUNED_SEEDS[0], 1000))):
            scenario.write_text(json.dumps(cluster))
            seconds.append(run(database, scenario, *options, "--record", "totals", "--jobs", "1").cpu_s)
            yield Figure(f"production, {method}, {name} groups, CPU", seconds[-1], "s")
        yield Figure(f"  {method}, 1,000 groups against none", seconds[1] / seconds[0], "x", at_most=2)


def huge(database: Path) -> Iterator[Figure]:
    sizes = ("--set", "cluster.brokers=1000", "--set", "partitions=2000000", "--set", "duration=30d")
    cost = run(database, "large.yaml", *sizes, "--trials", "1", *TOTALS, "1")
    yield Figure("2 million partitions, 1,000 brokers, peak memory", cost.peak_mb, "MB", at_most=2**31 / 1e6)


def recording(database: Path) -> Iterator[Figure]:
    database.unlink(missing_ok=True)
    insert_rate = baseline("insert", database)
    yield Figure("insert loop, rows a CPU second", insert_rate / 1e6, "M")
    short = run(database, "speed.yaml", "--plain", "--record", "events", "--trials", "20")
    cost = run(database, "speed.yaml", "--plain", "--record", "events", "--trials", "80")
    events = query(database, "SELECT sum(events) FROM trials WHERE recorded = 'events'")
    yield Figure("speed.yaml, events recorded a wall second", events / cost.wall_s / 1e6, "M")
    yield Figure("  against the insert loop", events / cost.wall_s / insert_rate, "x", at_least=2)
    yield Figure("  bytes an event", database.stat().st_size / events, "B", at_most=48)
    yield Figure("  peak memory of 80 trials against 20", cost.peak_mb / short.peak_mb, "x", at_most=1.25)

    yield Figure("events in that file", events / 1e6, "M", at_least=20)
    trial = "SELECT * FROM events WHERE policy = 'default' AND trial = 40"
    for name, arguments, limit_s in (
        ("compare", ["compare", str(database)], 0.2),
        ("report", ["report", str(database), "--force"], 2),
        (
            "one trial's events, counted by kind",
            ["sql", str(database), f"SELECT kind, count(*) FROM ({trial}) GROUP BY 1"],
            0.2,
        ),
        ("one trial's events, all as CSV", ["sql", str(database), trial, "--format", "csv"], 0.2),
        ("one partition's history", ["sql", str(database), f"{trial} AND topic = 'orders' AND partition = 7"], 0.2),
    ):
        yield Figure(f"  {name}", timed(PROGRAM, *arguments).wall_s, "s", at_most=limit_s)


def parallel(database: Path) -> Iterator[Figure]:
    work = ("speed.yaml", "--trials", "400", *TOTALS)
    alone_s = run(database, *work, "1").wall_s
    yield Figure("two threads against one", alone_s / run(database, *work, "2").wall_s, "x", at_least=1.8)
    if not shutil.which("mpirun"):
        raise Unmeasured("mpirun is not installed")
    mpirun = ["mpirun", "-n", "2", "--oversubscribe", "--bind-to", "none", "--allow-run-as-root"]
    yield Figure("two MPI ranks against one", alone_s / run(database, *work, "1", launcher=mpirun).wall_s, "x", 1.7)


def rare(database: Path) -> Iterator[Figure]:
    scale = baseline("heap") / REFERENCE_HEAP_RATE
    options = ("--cluster", SCENARIOS / "durability.yaml", "--rare", "--precision", "10%")
    for scenario, limit_s in (("durability.yaml", 2), ("durability-rare.yaml", 2)):
        cpu_s = run(database, scenario, *options).cpu_s
        yield Figure(f"{scenario} to 10%, scaled CPU time", cpu_s * scale, "s", at_most=limit_s)
        width = query(database, "SELECT ifnull((high - low) / 2 / mean, 1) FROM estimates WHERE metric = 'p_loss'")
        yield Figure(f"  half-width reached on {scenario}", 100 * width, "%", at_most=10)


def cluster(database: Path) -> Iterator[Figure]:
    folder = database.parent
    smaller: dict[str, float] = {}
    scenario, describe, brokers = folder / "cluster.yaml", folder / "describe.txt", folder / "brokers.txt"
    write = (PROGRAM, "import", "--force", "-o", scenario)
    steps: dict[str, tuple[str | Path, ...]] = {
        "import kcat -L -J": (*write, folder / "kcat.json"),
        "import describe, brokers": (*write, describe, brokers),
        "import those and log-dirs": (*write, describe, brokers, *(folder / f"log-dirs-{half}.txt" for half in (0, 1))),
        "check": (PROGRAM, "check", scenario),
        "check --format json": (PROGRAM, "check", scenario, "--format", "json"),
        "check --down": (PROGRAM, "check", scenario, "--down", "1"),
        "check --plan": (PROGRAM, "check", scenario, "--plan", folder / "plan.json"),
    }
    for partitions in (200_000, 2_000_000):
        subprocess.run([sys.executable, ROOT / "tests/bench/tool_output.py", folder, str(partitions)], check=True)
        for name, command in steps.items():
            cpu_s = timed(*command).cpu_s
            if name in smaller:
                yield Figure(f"{name}, ten times the partitions", cpu_s / smaller[name], "x")
            else:
                smaller[name] = cpu_s
                yield Figure(f"{name}, 200,000 partitions, CPU", cpu_s, "s", at_most=2)


def wide(database: Path) -> Iterator[Figure]:
    heap_rate = baseline("heap")
    scenario = database.with_name("wide.yaml")
    for name, workload in WORKLOADS.items():
        scenario.write_text(json.dumps(workload))
        cpu_s = run(database, scenario, *TOTALS, "1").cpu_s
        rate = query(database, "SELECT sum(changes) FROM trials") / cpu_s
        yield Figure(name, rate / heap_rate, "x", at_least=0.35)
    scenario.write_text(json.dumps(SHORT_TRIALS))
    yield Figure("a million short trials", run(database, scenario, *TOTALS, "2").wall_s, "s")
    command = (ROOT / "build/tests/bench_library", SCENARIOS / "speed.yaml", "trials=100")
    rate = int(subprocess.check_output(command)) / timed(*command).cpu_s
    yield Figure("speed.yaml's events, through libfaultline", rate / heap_rate, "x")


def commands(database: Path) -> Iterator[Figure]:
    """The trial's events were not kept, so each command that needs them replays it."""
    for size, scenario in (("3,000", "speed.yaml"), ("200,000", "large.yaml")):
        cost = run(database, scenario, "--plain", "--trials", "1", "--record", "incidents")
        yield Figure(f"{size} partitions: run, one year", cost.wall_s, "s")
        for command, *options in (
            ("compare",),
            ("explain",),
            ("explain", "--incident", "1"),
            ("report", "--force"),
            ("describe", "--at", "180d"),
            ("replay", "--policy", "default", "--trial", "0"),
        ):
            name = " ".join((command, *options[:1])) if command == "explain" else command
            yield Figure(f"{size} partitions: {name}", timed(PROGRAM, command, database, *options).wall_s, "s")


# Each runs its yardstick beside its work, so that both meet the same machine.
PARTS: dict[str, Callable[[Path], Iterator[Figure]]] = {
    p.__name__: p
    for p in (answer, large, plain, applications, model, huge, recording, parallel, rare, cluster, wide, commands)
}


def print_row(figures: list[Figure]) -> None:
    first = figures[0]
    values = [figure.value for figure in figures]
    middle = median(values)
    target = ""
    if first.at_least is not None:
        target = f">= {first.at_least:<6.4g}{'met' if middle >= first.at_least else 'MISSED'}"
    if first.at_most is not None:
        target = f"<= {first.at_most:<6.4g}{'met' if middle <= first.at_most else 'MISSED'}"
    print(f"{first.name:50}{middle:9.2f} {first.unit:2}{min(values):9.2f}{max(values):9.2f}  {target}".rstrip())


def measure(name: str, rounds: int) -> bool:
    seen: dict[str, list[Figure]] = {}
    problem = None
    # Not in /tmp, which may be memory: recording should pay for the disk that results go to.
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as scratch:
        try:
            for _ in range(1 if name in ("answer", "large") else rounds):  # those have five seeds instead
                for figure in PARTS[name](Path(scratch) / "run.db"):
                    seen.setdefault(figure.name, []).append(figure)
        except Unmeasured as reason:
            problem = f"{name}: NOT MEASURED: {reason}"
    for figures in seen.values():
        print_row(figures)
    print(problem or "", flush=True)
    return problem is None


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=3, help="how many times to measure each part (default 3)")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not set(arguments.parts) <= set(PARTS):
        parser.error(f"--rounds is at least 1, and the parts are {', '.join(PARTS)}")
    print(f"{f'load average {os.getloadavg()[0]:.1f}':50}{'median':>9}   {'least':>9}{'most':>9}  target", flush=True)
    measured = [measure(name, arguments.rounds) for name in arguments.parts or PARTS]
    return 0 if all(measured) else 1


if __name__ == "__main__":
    sys.exit(main())
