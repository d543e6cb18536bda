"""Measures how far the intervals of weighted episodes can be trusted. docs/episodes.md holds what this printed.

usage: validate.py PROGRAM coverage [SEEDS] [CASE]...    how often the 95% interval holds the exact chance of loss
       validate.py PROGRAM hidden [TRIALS] [CASE]...     how often default runs hold the mean of so many plain trials
       validate.py PROGRAM agreement [TRIALS] [MIX]...   --rare against plain trials, on the scenarios in mixes/
       validate.py PROGRAM applications [TRIALS]         as hidden, for consumer groups' means and differences
"""

import itertools
import math
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SCENARIOS = HERE.parent / "scenarios"
YEAR_H = 365 * 24
APPLICATION_METRICS = [
    "cannot_read",
    "cannot_commit",
    "behind",
    "reprocessed",
    "skipped",
    "max_lag",
    "hanging_transactions",
]


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


Key = tuple[str, str, str]  # policy, group, metric


def exact_chance(per_rack: int, mtbf_h: float, repair_h: float) -> float:
    """The chance that each of three racks has a broker without its disk at some one time within a year."""
    states = [down for down in itertools.product(range(min(per_rack, 3) + 1), repeat=3) if 0 in down]
    pace = 3 * per_rack / mtbf_h + 6 / repair_h  # no state is left faster
    steps = math.ceil(YEAR_H * pace)
    step_h = YEAR_H / steps
    chances = dict.fromkeys(states, 0.0) | {(0, 0, 0): 1.0}
    lost = 0.0
    for _ in range(steps):
        later = dict(chances)
        for down, rack in itertools.product(states, range(3)):
            for change, rate in ((1, (per_rack - down[rack]) / mtbf_h), (-1, down[rack] / repair_h)):
                after = tuple(count + change * (index == rack) for index, count in enumerate(down))
                flow = chances[down] * rate * step_h
                if after in later:
                    later[after] += flow
                    later[down] -= flow
                elif min(after) > 0:
                    lost += flow
                    later[down] -= flow
        chances = later
    return lost


def chance_of_pairs(exposures_h: list[float], mtbf_h: float) -> float:
    """The chance that, within a year, either of a pair loses its disk while the other is exposed. For rare losses."""
    return sum(2 * hours * (YEAR_H - hours / 2) / mtbf_h**2 for hours in exposures_h)


def run(program: str, *arguments: object, with_differences: bool = False) -> tuple[dict[Key, Estimate], float]:
    """Returns the estimates and the CPU seconds that they took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.db"
        command = [program, "run", *map(str, arguments), "--record", "totals", "--jobs", "1", "-o", str(path)]
        subprocess.run(command, check=True, capture_output=True)
        with closing(sqlite3.connect(path)) as database:
            rows = database.execute(
                "SELECT policy, '', metric, mean, low, high FROM estimates"
                " UNION ALL SELECT policy, topic_group, metric, mean, low, high FROM group_estimates"
                " UNION ALL SELECT policy, consumer_group, metric, mean, low, high FROM consumer_estimates"
                " UNION ALL SELECT 'difference', consumer_group, metric, mean, low, high FROM consumer_differences"
                " UNION ALL SELECT 'difference', '', metric, mean, low, high FROM differences WHERE ?",
                (with_differences,),
            ).fetchall()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {(row[0], row[1], row[2]): Estimate(*row[3:]) for row in rows}, seconds


def coverage(program: str, seeds: int, wanted: list[str]) -> bool:
    disks, durability = SCENARIOS / "exact-disks.yaml", SCENARIOS / "durability.yaml"
    rare = ("--rare", "--precision", "10%", "--time-limit", "1h")
    fire = math.exp(-1 / 1000)
    cases: dict[str, tuple[Callable[[], float], tuple[object, ...]]] = {
        "decoy": (lambda: 1 - (1 - exact_chance(2, 50 * 24, 8)) * fire, (HERE / "decoy.yaml", *rare)),
        "plain": (lambda: exact_chance(1, 60 * 24, 72), (disks, "--plain", "--trials", 1000)),
        "precision": (lambda: exact_chance(1, 60 * 24, 72), (disks, "--precision", "20%")),
        "default": (lambda: exact_chance(1, 60 * 24, 72), (disks, "--trials", 100)),
        "exact-disks": (lambda: exact_chance(1, 60 * 24, 72), (disks, *rare)),
        "small-rare": (lambda: exact_chance(2, 10 * YEAR_H, 8), (HERE / "small-rare.yaml", *rare)),
        "uneven": (lambda: chance_of_pairs([53.0] + [3.0] * 9, 20 * YEAR_H), (HERE / "uneven.yaml", *rare)),
        "durability": (lambda: exact_chance(10, 5 * YEAR_H, 20), (durability, *rare)),
        "durability-rare": (
            lambda: exact_chance(10, 50 * YEAR_H, 2),
            (SCENARIOS / "durability-rare.yaml", "--cluster", durability, *rare),
        ),
    }
    good = True
    for name in wanted or cases:
        exact = cases[name][0]()
        runs = [run(program, *cases[name][1], "--seed", seed) for seed in range(1, seeds + 1)]
        chances = [estimates["default", "", "p_loss"] for estimates, _ in runs]
        covered = sum(chance.low <= exact <= chance.high for chance in chances) / seeds
        errors = [chance.mean / exact - 1 for chance in chances]
        print(
            f"{name}: exact {exact:.4e}, covered {covered:.1%} of {seeds} seeds, mean error"
            f" {statistics.mean(errors):+.2%} ± {1.96 * statistics.stdev(errors) / math.sqrt(seeds):.2%},"
            f" median {statistics.median(seconds for _, seconds in runs):.2f} CPU s",
            flush=True,
        )
        good &= covered >= 0.9
    return good


def plain_means(program: str, path: Path, trials: int) -> dict[Key, float]:
    """From runs of a quarter of a million trials, on seeds that no other run here has."""
    count = math.ceil(trials / 250_000)
    runs = [run(program, path, "--plain", "--trials", trials // count, "--seed", 10**6 + n)[0] for n in range(count)]
    return {key: statistics.mean(estimates[key].mean for estimates in runs) for key in runs[0]}


def hidden(program: str, trials: int, wanted: list[str]) -> bool:
    seeds = range(1, 101)
    good = True
    for name in wanted or sorted(path.stem for path in (HERE / "hidden").glob("*.yaml")):
        path = HERE / "hidden" / f"{name}.yaml"
        truths = plain_means(program, path, trials)
        runs = [run(program, path, "--seed", seed)[0] for seed in seeds]
        for key in (key for key in truths if key[2] in ("lost", "p_loss", "unwritable")):
            estimates = [estimates[key] for estimates in runs]
            held = sum(estimate.low <= truths[key] <= estimate.high for estimate in estimates)
            reach = statistics.median(estimate.high / estimate.mean for estimate in estimates)
            print(
                f"{name} {key[0]} {key[2]}: plain {truths[key]:.4g}, episodes"
                f" {statistics.mean(estimate.mean for estimate in estimates):.4g}, held in {held} of {len(seeds)}"
                f" seeds, upper end typically {reach:.2f} times the mean",
                flush=True,
            )
            good &= held >= 0.9 * len(seeds) and reach <= 3
    return good


def applications(program: str, trials: int, wanted: list[str]) -> bool:
    """With 320 more groups, which change nothing for the first three, their episodes are pooled."""
    seeds = range(1, 41)
    path = HERE / "applications.yaml"
    truths = run(
        program, path, "--plain", "--trials", trials, "--seed", 10**6, "--max-size", "4GB", with_differences=True
    )[0]
    more = "".join(f"  - {{group: more-{number}, topics: clicks}}\n" for number in range(320))
    good = True
    with tempfile.TemporaryDirectory() as folder:
        crowded = Path(folder) / "pooled.yaml"
        crowded.write_text(path.read_text().replace("faults:", more + "faults:"))
        for scenario in (path, crowded):
            runs = [run(program, scenario, "--seed", seed, with_differences=True)[0] for seed in seeds]
            for metric in wanted or APPLICATION_METRICS:
                keys = [key for key in truths if key[2] == metric and truths[key].mean and (key[1] or scenario == path)]
                for paired in (False, True):
                    own = [key for key in keys if (key[0] == "difference") == paired]
                    held = [sum(found[key].low <= truths[key].mean <= found[key].high for found in runs) for key in own]
                    if held:
                        width = statistics.median(
                            (found[key].high - found[key].low) / 2 / abs(truths[key].mean)
                            for key in own
                            for found in runs
                        )
                        print(
                            f"{scenario.stem} {metric}{' differences' * paired}: held in"
                            f" {sum(held) / len(held) / len(seeds):.0%} ({held} of {len(seeds)} seeds),"
                            f" typically ±{width:.0%}",
                            flush=True,
                        )
                        good &= sum(held) >= 0.9 * len(held) * len(seeds)
    return good


def gap_in_errors(a: Estimate, b: Estimate) -> float:
    """How many standard errors lie between two estimates, by the sides of their intervals that face each other."""
    lower, upper = sorted((a, b))
    margin = math.hypot(lower.high - lower.mean, upper.mean - upper.low) / 1.96
    return (upper.mean - lower.mean) / margin if upper.mean > lower.mean else 0


def agreement(program: str, trials: int, wanted: list[str]) -> bool:
    good = True
    for name in wanted or sorted(path.stem for path in (HERE / "mixes").glob("*.yaml")):
        path = HERE / "mixes" / f"{name}.yaml"
        plain, plain_s = run(program, path, "--plain", "--trials", trials)
        rare, rare_s = run(program, path, "--rare", "--precision", "4%", "--time-limit", "1h")
        print(f"{name}: plain {plain_s:.1f} CPU s, rare {rare_s:.1f} CPU s")
        for key in plain:
            if key[2] not in ("longest_outage_s", "commit_latency_ms", "acked"):
                gap = gap_in_errors(plain[key], rare[key])
                good &= gap < 4
                if key[2] in ("p_loss", "lost") or gap > 2:
                    sides = (f"{e.mean:.4g} ({e.low:.4g} to {e.high:.4g})" for e in (plain[key], rare[key]))
                    print(f"  {' '.join(filter(None, key))}: {' against '.join(sides)}, {gap:.1f} errors", flush=True)
    return good


if __name__ == "__main__":
    parts = {
        "coverage": (coverage, 200),
        "hidden": (hidden, 4_000_000),
        "agreement": (agreement, 100_000),
        "applications": (applications, 400_000),
    }
    if len(sys.argv) < 3 or sys.argv[2] not in parts:
        sys.exit(__doc__)
    part, size = parts[sys.argv[2]]
    sys.exit(0 if part(sys.argv[1], int(sys.argv[3]) if sys.argv[3:] else size, sys.argv[4:]) else 1)
