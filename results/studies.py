"""Runs a bundled study at three levels of failure, and gives its figures as words, tables and plots."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent
PROGRAM = os.environ.get("FAULTLINE_PROGRAM", str(FOLDER.parent / "build" / "faultline"))
MINUTES_A_YEAR = 365 * 24 * 60

# A mean that rests on fewer trials and episodes than this is marked, and no ratio is taken of it.
FEW = 10

# More faults need fewer trials.
TRIALS_AT_SCALE = {0.1: 1.0, 1: 1.0, 10: 0.125}
CHANCES = ("p_loss", "p_wipe")
BROKEN: list[str] = []  # claims
TITLES = {
    "unwritable": "Unavailable, minutes a partition-year",
    "longest_outage_s": "Longest outage of a year, s",
    "p_loss": "Chance of loss, a year",
    "p_wipe": "Chance of a wiped log, a year",
    "lost": "Records lost, a year",
}


def say(number: float, digits: int = 3) -> str:
    number = float(f"{number:.{digits}g}")
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M")):
        if abs(number) >= size:
            return f"{number / size:g}{suffix}"
    if 0 < abs(number) < 1e-4:
        return f"{number:g}"
    return f"{number:,.6f}".rstrip("0").rstrip(".")


def in_units(metric: str, value: float) -> float:
    return value * (MINUTES_A_YEAR if metric == "unwritable" else 100 if metric in CHANCES else 1)


@dataclass(frozen=True)
class Estimate:
    metric: str
    mean: float
    low: float
    high: float
    nonzero: int

    def _say(self, value: float, digits: int = 3) -> str:
        if self.metric in CHANCES and 0 < value < 1e-5:
            return f"1 in {say(1 / value, 2)}"
        return say(in_units(self.metric, value), digits) + ("%" if self.metric in CHANCES else "")

    def __str__(self) -> str:
        return self._say(self.mean) + ("\\*" if self.nonzero < FEW else "") if self.nonzero else "none seen"

    def with_interval(self) -> str:
        if not self.nonzero:
            return f"{self} (under {self._say(self.high, 2)})" if self.metric in CHANCES else str(self)
        low, high = self._say(self.low), self._say(self.high)
        return f"{self} ({low} to {high.removeprefix('1 in ') if low.startswith('1 in ') else high})"


class Run:
    """A finished file of the same scenario is used again, if the model still gives its totals."""

    def __init__(self, study: str, label: str, *options: str) -> None:
        self.path = FOLDER / f"{study}.{label}.db"
        print(f"results: {study} {' '.join(options)}", file=sys.stderr)
        for how in ("--resume", "--force"):
            command = [PROGRAM, "run", study, "-o", str(self.path), how, *options]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode == 0:
                return
        sys.exit(done.stderr)

    def rows(self, query: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.path)) as database:
            return database.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        return self.rows(query, *values)[0][0]

    def estimate(self, policy: str, metric: str) -> Estimate:
        query = "SELECT metric, mean, low, high, nonzero FROM estimates WHERE policy = ? AND metric = ?"
        return Estimate(*self.rows(query, policy, metric)[0])

    def sign(self, policy: str, other: str, metric: str) -> int:
        """Of policy minus other, or 0 if that is not sure. Sure is a paired difference, or intervals apart."""
        query = (
            "SELECT low, high FROM (SELECT policy, baseline, metric, low, high FROM differences UNION ALL"
            " SELECT policy, baseline, metric, low, high FROM pair_differences WHERE topic_group IS NULL)"
            " WHERE policy = ? AND baseline = ? AND metric = ?"
        )
        for first, second, direction in ((policy, other, 1), (other, policy, -1)):
            for low, high in self.rows(query, first, second, metric):
                if low > 0 or high < 0:
                    return direction if low > 0 else -direction
        a, b = self.estimate(policy, metric), self.estimate(other, metric)
        return int(a.low > b.high) - int(a.high < b.low)


class Study:
    """`names` maps the page's name for each policy to the scenario's."""

    def __init__(self, name: str, metrics: list[str], names: dict[str, str] | None = None, *options: str) -> None:
        self.name, self.metrics = name, metrics
        self.usual = Run(name, "x1", *options)
        self.trials = self.usual.value("SELECT trials_done FROM run")
        self.runs = {
            scale: self.usual
            if scale == 1
            else Run(
                name,
                f"x{scale}",
                f"--set=failure_scale={scale}",
                f"--trials={max(int(self.trials * share), FEW)}",
                *options,
            )
            for scale, share in TRIALS_AT_SCALE.items()
        }
        self.names = names or {
            policy: policy for (policy,) in self.usual.rows("SELECT policy FROM policies ORDER BY id")
        }

    def __call__(self, policy: str, metric: str, scale: float = 1) -> Estimate:
        return self.runs[scale].estimate(self.names[policy], metric)

    def exceeds(self, policy: str, other: str, metric: str) -> bool:
        return self.usual.sign(self.names[policy], self.names[other], metric) > 0

    def ratio(self, policy: str, other: str, metric: str, scale: float = 1) -> float:
        return self(policy, metric, scale).mean / self(other, metric, scale).mean

    def share(self, policy: str, fault: str, column: str) -> float:
        """The part of a policy's `unwritable_s` or `lost` that the causes which match a pattern were behind."""
        query = f"SELECT total({column} * (name GLOB ?)) / total({column}) FROM breakdowns"
        return float(self.usual.value(f"{query} WHERE dimension = 'cause' AND policy = ?", fault, self.names[policy]))

    def claim(self, holds: bool, sentence: str) -> str:
        """A sentence whose words, unlike its numbers, do not follow the results by themselves."""
        if not holds:
            BROKEN.append(f"results: {self.name} no longer bears this out; rewrite it in generate.py:\n  {sentence}")
        return sentence

    def against(self, policy: str, other: str, metric: str, scale: float = 1) -> str:
        a, b = self(policy, metric, scale), self(other, metric, scale)
        if not a.nonzero and not b.nonzero:
            return "none seen under either"
        if not self.runs[scale].sign(self.names[policy], self.names[other], metric):
            return "no difference shown"
        if min(a.nonzero, b.nonzero) < FEW:
            return f"{a} against {b}"
        ratio = a.mean / b.mean
        if 0.5 < ratio < 2:
            return f"{say(abs(ratio - 1) * 100, 2)}% {'more' if ratio > 1 else 'less'}"
        return f"{say(ratio, 2)} times as much"

    def moves(self, policy: str, other: str, metric: str) -> str:
        title = TITLES[metric].split(",")[0]
        low, high = (self.against(policy, other, metric, scale) for scale in (0.1, 10))
        return f"- {title}, `{policy}` against `{other}`: {low}; {high}."

    def table(self) -> str:
        rows = [[f"`{policy}`", *(self(policy, m).with_interval() for m in self.metrics)] for policy in self.names]
        head = ["Policy", *(TITLES[metric] for metric in self.metrics)]
        return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])

    def _panel(self, place: int, metric: str) -> str:
        title = TITLES[metric] + (", %" if metric in CHANCES else "")
        labels = ", ".join(f"'{policy}' {row}" for row, policy in enumerate(self.names))
        lines = [f"set xlabel '{title}'", f"set ytics ({labels}) scale 0", "set ytics textcolor rgb 'black'"]
        if place:
            lines += ["unset key", "unset ytics"]
        series = []
        # Okabe and Ito's colours, and a shape each, for readers who cannot tell colours apart.
        for index, (scale, colour, shape) in enumerate(((0.1, "#56B4E9", 9), (1, "#000000", 7), (10, "#D55E00", 5))):
            lines.append(f"$panel{place}_{index} << END")
            for row, policy in enumerate(self.names):
                found = self(policy, metric, scale)
                values = (found.mean, max(found.low, found.mean / 100), found.high)
                mean, low, high = (f"{in_units(metric, value):.4g}" if found.nonzero else "NaN" for value in values)
                lines.append(f"{mean} {row + 0.22 * (index - 1):g} {low} {high}")
            lines.append("END")
            style = f"with xerrorbars pointtype {shape} pointsize 0.6 linecolor '{colour}'"
            series.append(f"$panel{place}_{index} {style} title 'rates × {scale}'")
        return "\n".join([*lines, f"plot {', '.join(series)}"])

    def plot(self, *metrics: str) -> str:
        """Each policy's mean and interval at the three levels, on log axes, which have no place for none seen."""
        height = 120 + 36 * len(self.names)
        left = 0.03 + 0.009 * max(map(len, self.names))
        script = [
            f"set terminal svg size 820,{height} font 'sans-serif,13' background 'white' noenhanced",
            "set encoding utf8; set logscale x; set format x '%h'; set grid xtics; set errorbars small; set border 1",
            "set xtics add ('1k' 1e3, '10k' 1e4, '100k' 1e5, '1M' 1e6, '10M' 1e7, '100M' 1e8, '1B' 1e9)",
            f"set xtics nomirror; set yrange [{len(self.names) - 0.4}:-0.6]",
            f"set key at screen 0.5, screen {1 - 8 / height:.3f} center top vertical maxrows 1 samplen 1",
            f"set multiplot layout 1,{len(metrics)} margins {left:.3f},0.97,{60 / height:.3f},{1 - 36 / height:.3f}"
            " spacing 0.06",
            *(self._panel(place, metric) for place, metric in enumerate(metrics)),
            "unset multiplot",
        ]
        drawn = subprocess.run(["gnuplot"], input="\n".join(script), stdout=subprocess.PIPE, text=True, check=True)
        (FOLDER / f"{self.name}.svg").write_text(drawn.stdout)
        return f"![Each policy at 0.1, 1 and 10 times the failure rates]({self.name}.svg)"
