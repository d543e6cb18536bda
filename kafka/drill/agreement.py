"""What it takes for the simulator to agree with a real run. One trial must meet every rule, in every partition."""

from dataclasses import dataclass
from pathlib import Path

from . import DrillError
from .outages import Outage
from .simulator import simulate
from .trace import GroupRun, Reading, Run, Trace, story_digest

OUTAGE_TOLERANCE_S = 2.0
OUTAGE_TOLERANCE_SHARE = 0.15
LOSS_TOLERANCE_S = 1.0  # of traffic
LOSS_TOLERANCE_SHARE = 0.05

# Timers' phases and the order of races differ from trial to trial, as they do from one real run to the next. A story
# with many races has so many outcomes that it may take the longer search to meet Kafka's.
TRIALS = (200, 4000)
TYPICAL_SHARE = 0.05  # of the trials


@dataclass(frozen=True)
class Fit:
    """How one trial differs from the real run."""

    trial: int
    run: Run
    other_states: list[str]  # partitions whose leader, ISR and ELR went another way
    other_outages: list[str]
    other_figures: list[str]  # such as "loss", or "cannot_read of billing"
    outage_error: float  # the worst, as a share of its tolerance

    @property
    def differences(self) -> list[str]:
        found = {"states": self.other_states, "outages": self.other_outages}
        return [name for name, differs in found.items() if differs] + self.other_figures


@dataclass(frozen=True)
class Verdict:
    name: str
    trace: Trace
    fits: list[Fit]  # one for each trial

    @property
    def closest(self) -> Fit:
        return min(self.fits, key=lambda fit: (len(fit.other_states), len(fit.differences), fit.outage_error))

    @property
    def agreeing_trials(self) -> int:
        return sum(not fit.differences for fit in self.fits)

    @property
    def typical(self) -> bool:
        return self.agreeing_trials >= TYPICAL_SHARE * len(self.fits)


def counts_agree(real: int, simulated: int, rate: float) -> bool:
    return abs(real - simulated) <= max(LOSS_TOLERANCE_SHARE * real, LOSS_TOLERANCE_S * rate)


def losses_agree(real: int, simulated: int, rate: float) -> bool:
    return (real > 0) == (simulated > 0) and counts_agree(real, simulated, rate)


def length_error(real_s: float, simulated_s: float) -> float:
    """As a share of its tolerance."""
    return abs(real_s - simulated_s) / max(OUTAGE_TOLERANCE_S, OUTAGE_TOLERANCE_SHARE * real_s)


def outage_error(real: list[Outage], simulated: list[Outage]) -> float:
    """The worst difference in length, as a share of its tolerance, when the outages are paired in order as well as
    they can be. Only outages that overlap make a pair; one left alone is held against a length of zero."""
    rest: dict[tuple[int, int], float] = {}  # the error of real[i:] against simulated[j:]
    for i in range(len(real), -1, -1):
        for j in range(len(simulated), -1, -1):
            ways = []
            if i < len(real):
                ways.append(max(length_error(real[i].length, 0), rest[i + 1, j]))
            if j < len(simulated):
                ways.append(max(length_error(0, simulated[j].length), rest[i, j + 1]))
            if len(ways) == 2 and max(real[i].start, simulated[j].start) < min(real[i].end, simulated[j].end):
                ways.append(max(length_error(real[i].length, simulated[j].length), rest[i + 1, j + 1]))
            rest[i, j] = min(ways, default=0.0)
    return rest[0, 0]


def reading_agrees(real: GroupRun, simulated: Reading, rate: float) -> dict[str, bool]:
    """While a producer has stalled, nothing shows whether its consumer could have read. So that figure is a range."""
    least, most = real.totals(real.blocked), real.totals(real.silent)
    nearest = min(max(simulated.cannot_read, least.cannot_read), most.cannot_read)
    return {
        "cannot_read": length_error(nearest, simulated.cannot_read) <= 1,
        "cannot_commit": length_error(least.cannot_commit, simulated.cannot_commit) <= 1,
        "reprocessed": counts_agree(real.reprocessed, simulated.reprocessed, rate),
        "skipped": counts_agree(real.skipped, simulated.skipped, rate),
    }


def figures_agree(trace: Trace, run: Run) -> dict[str, bool]:
    real, rate = trace.run, sum(trace.rates.values())
    agree = {
        "loss": losses_agree(real.lost, run.lost, rate),
        "replicas": all(
            history.moves[-1].replicas == run.partitions[name].moves[-1].replicas
            for name, history in real.partitions.items()
            if history.moves
        ),
    }
    if real.duplicates is not None:
        agree["duplicates"] = counts_agree(real.duplicates, run.duplicates or 0, rate)
    if trace.keyless:  # Such a producer has no pace for any one partition, by which to time an outage.
        agree["failed"] = counts_agree(real.failed, run.failed, rate)
    if trace.throttled:
        agree["moving time"] = length_error(real.moving_time, run.moving_time) <= 1
    for name, group in trace.groups.items():
        agree |= {f"{what} of {name}": same for what, same in reading_agrees(group, run.readings[name], rate).items()}
    return agree


def fit(trace: Trace, trial: int, run: Run) -> Fit:
    real = trace.run.partitions
    # An idle partition has no producer to notice an outage.
    errors = {name: outage_error(real[name].outages, run.partitions[name].outages) for name in trace.written}
    return Fit(
        trial,
        run,
        other_states=[name for name in real if real[name].states != run.partitions[name].states],
        other_outages=[name for name, error in errors.items() if error > 1],
        other_figures=[name for name, same in figures_agree(trace, run).items() if not same],
        outage_error=max(errors.values(), default=0.0),
    )


def judge(story: Path, trace: Trace, searches: tuple[int, ...] = TRIALS) -> Verdict:
    if trace.story_digest != story_digest(story):
        raise DrillError(f"{story} has changed since it was recorded; record it again with --save")
    for trials in searches:
        runs = simulate(story, trace, trials)
        verdict = Verdict(run_name(story, trace.policy), trace, [fit(trace, *each) for each in enumerate(runs)])
        if verdict.agreeing_trials:
            break
    return verdict


def run_name(story: Path, policy: str) -> str:
    return story.stem if policy == "default" else f"{story.stem} ({policy})"
