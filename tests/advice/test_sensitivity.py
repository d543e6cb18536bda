"""sensitivity, as users run it, and held against plain runs."""

import sqlite3
import tempfile
import unittest
from contextlib import closing

from planted import answer, faultline

SITE = {"name": "site", "kind": "power_loss", "node": "all", "mtbf": "10y", "for": "30m"}
CHEAPEST = {
    "cluster": {"version": "3.9", "brokers": 6, "racks": 3},
    "config": {"min.insync.replicas": 2, "acks": "all"},
    "topics": [{"name": "pay", "partitions": 24, "replication.factor": 3, "rate": "1000/s"}],
    "faults": [SITE | {"stagger": {"uniform": ["0s", "30m"]}, "spread": {"uniform": ["0s", "10m"]}}],
    "policies": {"today": None, "unclean": {"unclean.leader.election.enable": True}},
}
# A lone broker is down for `for`, and a little more, once in each mtbf.
LONE = {
    "cluster": {"brokers": 1},
    "topics": [{"name": "a", "rate": "1/s"}],
    "faults": [{"name": "down", "kind": "crash", "broker": 1, "mtbf": "1y", "for": "10h"}],
}


def estimates(scenario, metric, *options):
    with tempfile.TemporaryDirectory() as folder:
        faultline(scenario, "run", "-o", f"{folder}/run.db", "--record", "totals", *options)
        with closing(sqlite3.connect(f"{folder}/run.db")) as db:
            return dict(db.execute("SELECT policy, mean FROM estimates WHERE metric = ?", [metric]))


class Sensitivity(unittest.TestCase):
    def test_spread_is_the_hinge_and_runs_on_each_side_agree(self):
        rows = answer(CHEAPEST, "sensitivity")
        hinge = rows[0]
        self.assertEqual((hinge["input"], hinge["verdict"]), ("faults.site.spread", "flips"))
        self.assertEqual([row["verdict"] for row in rows if row["input"] == "faults.site.mtbf"], ["holds"])
        extra = {}
        for side in ("holds_at", "flipped_at"):
            options = "--set", f"faults.site.spread={hinge[side]}", "--rare", "--trials", "3000", "--seed", "7"
            lost = estimates(CHEAPEST, "lost", *options)
            extra[side] = lost["unclean"] / lost["today"] - 1
        self.assertLess(extra["flipped_at"], 0.02)
        self.assertGreater(extra["holds_at"], 0.02)

    def test_break_even_points_are_those_of_arithmetic(self):
        scenario = LONE | {"ranges": {"faults.down.mtbf": ["0.25y", "4y"]}}
        rows = {row["input"]: row for row in answer(scenario, "sensitivity", "--require", "unwritable<20h/y")}
        rate, length = rows["faults.down.mtbf"], rows["faults.down.for"]
        self.assertEqual((rate["default_range"], length["default_range"]), (False, True))
        self.assertAlmostEqual(float(rate["break_even"].removesuffix("d")), 182.5, delta=8)
        self.assertAlmostEqual(float(length["break_even"].removesuffix("h")), 20, delta=1)
        self.assertAlmostEqual(rate["low"]["policies"]["default"]["unwritable"] * 8760, 40, delta=1)
        self.assertEqual(rows["cluster.bandwidth"]["swing"], 1)

    def test_writeback_moves_what_a_power_cut_loses(self):
        scenario = LONE | {"faults": [*LONE["faults"], SITE]}
        rows = {row["input"]: row for row in answer(scenario, "sensitivity", "--effort", "0.1")}
        low, high = (rows["cluster.writeback"][end]["policies"]["default"]["lost"] for end in ("low", "high"))
        self.assertAlmostEqual(high / low, 9, delta=1)

    def test_ranges_that_flip_it_only_together(self):
        self.assertRegex(
            faultline(LONE, "sensitivity", "--require", "unwritable<50h/y").stdout, r"(?s)one at a time.*it\s+flips"
        )
        self.assertIn("holds over every range", faultline(LONE, "sensitivity", "--require", "unwritable<200h/y").stdout)

    def test_policies_of_other_worlds_are_left_out(self):
        scenario = LONE | {"sweep": {"faults.down.for": ["1h", "2h"]}}
        done = faultline(scenario, "sensitivity", "--effort", "0.1")
        self.assertRegex(done.stdout, "(?s)no verdict.*20m to 3h.*left out: 1")
        self.assertIn("no policy 'x'", faultline(LONE, "sensitivity", "--policy", "x", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
