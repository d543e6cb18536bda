"""Holds the simulator against every recorded run of real Kafka. Needs no Java."""

import unittest
from pathlib import Path

from drill.agreement import TRIALS, judge, run_name
from drill.display import side_by_side
from drill.simulator import layouts
from drill.trace import Trace, trace_path

HERE = Path(__file__).parent


def known_disagreements():
    lines = (HERE / "known-disagreements.txt").read_text().splitlines()
    return {line for line in lines if not line.startswith("#")}


def quick_verdict(story, trace):
    """Most runs agree within a few trials, and the long search would be spent in vain on those known not to."""
    known = run_name(story, trace.policy) in known_disagreements()
    return judge(story, trace, searches=TRIALS[:1] if known else (8, TRIALS[0], 1000, *TRIALS[1:]))


class Traces(unittest.TestCase):
    def test_exactly_the_known_runs_disagree(self):
        stories = sorted(HERE.glob("stories/**/*.yaml"))
        runs = [(story, trace_path(story, policy)) for story in stories for policy in layouts(story)]
        self.assertCountEqual([path for _, path in runs], HERE.glob("stories/**/*.json"))
        disagreeing, details = set(), []
        for story, path in runs:  # one at a time, since a verdict holds every trial
            verdict = quick_verdict(story, Trace.load(path))
            if not verdict.agreeing_trials:
                disagreeing.add(verdict.name)
            if (verdict.name in disagreeing) != (verdict.name in known_disagreements()):
                details += side_by_side(verdict)
        changed = disagreeing ^ known_disagreements()
        self.assertFalse(changed, "\n".join(["fix the model, or else tests/kafka/known-disagreements.txt", *details]))


if __name__ == "__main__":
    unittest.main()
