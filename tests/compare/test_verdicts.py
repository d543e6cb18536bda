"""Which policy is advised, and on what grounds."""

import json
import math
import re
import unittest

from runs import HERE, by_policy, faultline, rows, run, run_text, said, sql

SMALL = """
cluster: {version: "3.9", brokers: 6, racks: 3}
config: {min.insync.replicas: 2, acks: all}
topics: [{name: pay, partitions: 12, replication.factor: 3, rate: 1000/s}]
faults:
  - {name: site, kind: power_loss, node: all, mtbf: 2y, for: 30m, stagger: {uniform: [0s, 30m]}, spread: 0s}
  - {name: roll, kind: rolling_restart, every: 200d, for: 1m}
trials: 300
record: totals
"""

LONE = """
cluster: {brokers: 3}
topics: [{name: pay, partitions: 6, replication.factor: 3, rate: 1000/s}]
faults: [{kind: crash, broker: each, mtbf: 100d, for: 1m}]
trials: 300
record: totals
"""


def by_metric(found, metric):
    return next(row for row in found if row["metric"] == metric)


class Worlds(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.hinge = run("hinge.db", scenario=HERE / "hinge.yaml")

    def test_a_policy_is_judged_under_its_own_assumptions(self):
        found = by_policy(rows(self.hinge))
        for name, row in found.items():
            choice, assumption = name.split(", ", 1)
            self.assertEqual(row["assumptions"], assumption)
            self.assertEqual(row["baseline"], f"clean, {assumption}" if choice == "unclean" else None)
            self.assertIn(row["beaten_by"], (None, f"clean, {assumption}", f"unclean, {assumption}"))
        like_for_like = found["unclean, faults.site.spread={uniform: [0s, 1m]}"]
        self.assertEqual(like_for_like["finding"], "higher")
        extra = like_for_like["difference"] / (like_for_like["mean"] - like_for_like["difference"])
        self.assertAlmostEqual(extra, 0.63, delta=0.25)
        page = said("compare", self.hinge)
        self.assertRegex(page, r"#5 is [^.]*than #2")
        self.assertNotRegex(page, r"#[2356] is [^.]*than #1|more durable")

    def test_a_target_must_be_met_whatever_is_assumed(self):
        lost = sorted(row["high"] for name, row in by_policy(rows(self.hinge)).items() if name.startswith("clean"))
        page = said("compare", self.hinge, "--require", f"lost<{lost[0] * 1.01}", status=3)
        self.assertIn("'clean' does with faults.site.spread=", page)
        answers = by_policy(rows(self.hinge, "--require", f"lost<{lost[-1] * 1.01}"))
        chosen = [name for name, row in answers.items() if row["requirements"] == "cheapest"]
        self.assertEqual([name.split(",")[0] for name in chosen], ["clean"] * 3)

    def test_what_is_assumed_and_what_is_chosen(self):
        assumed = {
            "faults.site.mtbf": "5y",
            "faults.s*.for": "1h",
            "faults.site.enabled": False,
            "failure_scale": 2,
            "cluster.writeback": "1s",
            "cluster.rack_bandwidth": "50MB/s",
            "topics.pay.rate": "10/s",
            "record.size": "2KB",
        }
        chosen = {"faults.roll.by": "rack", "acks": 1, "partitions": 6, "cluster.brokers": 9, "cluster.startup": "10s"}
        policies = {"today": {}} | {key: {key: value} for key, value in (assumed | chosen).items()}
        results = run_text("kinds.db", f"{SMALL}policies: {json.dumps(policies)}\n", "--trials", 2)
        found = by_policy(rows(results))
        alike = {name for name, row in found.items() if row["assumptions"] == found["today"]["assumptions"]}
        self.assertEqual(alike, {"today", *chosen})

    def test_a_kinder_world_is_shown_but_never_advised(self):
        results = run_text(
            "kinder.db", SMALL + "policies: {today: {}, fast: {acks: 1}, lucky: {failure_scale: 0.01}}\n"
        )
        page = said("compare", results)
        self.assertRegex(page, r"What if failure_scale=0.01\? 'lucky' differs from 'today' in what is assumed, so this")
        self.assertRegex(page, r"no verdict. lower time unavailable: down")
        self.assertEqual(by_policy(rows(results))["today"]["frontier"], "yes")
        faultline("compare", results, "--require", "p_loss<10%", status=3)


class Requirements(unittest.TestCase):
    def test_a_tie_never_goes_to_the_policy_that_loses_more(self):
        text = (HERE / "cheapest.yaml").read_text()
        for scenario in (text, text.replace("  today:\n", "").replace("trials:", "  today:\ntrials:")):
            results = run_text("cheapest.db", scenario)
            page = said("compare", results, "--require", "unwritable<0.01%")
            self.assertIn("'today' is the cheapest policy", page)
            self.assertRegex(page, r"today met \(0\.\d+% to 0\.\d+%\)")

    def test_a_tie_stays_with_the_baseline(self):
        results = run_text("tie.db", SMALL + "policies: {today: {}, another: {num.replica.fetchers: 2}}\n")
        self.assertIn("'today' is the cheapest policy", said("compare", results, "--require", "unwritable<1%"))

    def test_saving_by_losing_more_is_not_passed_off_as_free(self):
        policies = "policies: {today: {}, lean: {replication.factor: 1, min.insync.replicas: 1}}\n"
        disks = "  - {name: disk, kind: disk_loss, broker: each, mtbf: 5y, for: 1h}\ntrials:"
        results = run_text("lean.db", SMALL.replace("trials:", disks) + policies)
        self.assertIn("no requirement limits loss", said("compare", results, "--require", "unwritable<1%"))
        self.assertNotIn(
            "limits loss", said("compare", results, "--require", "unwritable<1%", "--require", "lost<1e15")
        )


class Headlines(unittest.TestCase):
    def test_they_name_the_measure_and_show_it(self):
        page = said("compare", run("replication.db", "--trials", 300, scenario="replication"))
        self.assertNotIn("in one way", page)
        self.assertRegex(page, r"#8 is [^.]*unreadable for longer[^:]*worse time unreadable: up by")

    def test_a_difference_too_small_to_matter_is_not_called_better(self):
        script = LONE.replace("each, mtbf: 100d", "1, at: 1d") + "sweep: {partitions: [60, 600]}\n"
        results = run_text("tiny.db", script, "--trials", 1)
        self.assertEqual(by_policy(rows(results), "unwritable")["default, partitions=600"]["finding"], "higher")
        self.assertRegex(said("compare", results), "are nearly equal in availability and durability. close time unav")

    def test_one_trial_says_what_it_left_to_chance(self):
        script = LONE.replace("crash, broker: each, mtbf: 100d", "power_loss, broker: 1, at: 1d")
        page = said("compare", run_text("drawn.db", script, "--trials", 1))
        self.assertIn("It left to chance how much a power cut loses (cluster.writeback).", page)
        self.assertNotIn("random faults", page)

    def test_unclean_elections_are_split(self):
        text = SMALL.replace('version: "3.9"', 'version: "4.4"').replace("spread: 0s", "spread: {uniform: [0s, 10m]}")
        policies = "policies: {clean: {}, unclean: {unclean.leader.election.enable: true}}\n"
        page = faultline("compare", run_text("split.db", text + policies, "--plain")).stdout
        self.assertRegex(page, r"\n  of the last known leader +[1-9]")
        self.assertRegex(page, r"\n  by the setting, or an operator +0 +[1-9]")

    def test_a_remote_chance_is_given_as_odds_and_a_short_time_in_seconds(self):
        page = said("compare", run("rare.db", "--rare", scenario=HERE.parent / "sampling/small-rare.yaml"))
        self.assertRegex(page, r"unavailable for [\d.]+ seconds a year.*The chance of loss is 1 in \d+ million a year")

    def test_the_usual_loss_and_the_disaster_are_apart(self):
        disks = "  - {name: disk, kind: disk_loss, broker: each, mtbf: 5y, for: 1h}\ntrials:"
        results = run_text("disaster.db", SMALL.replace("trials:", disks).replace("factor: 3", "factor: 2"))
        wipe = by_policy(rows(results), "p_wipe")["default"]
        self.assertLess(wipe["high"], 0.01)
        page = said("compare", results)
        self.assertRegex(page, r"usually of (100|1,000|10,000) to [\d,]+ records")
        odds = int(re.search(r"loses nearly all that it holds is 1 in ([\d,]+) \(1 in", page)[1].replace(",", ""))
        self.assertAlmostEqual(odds * wipe["mean"], 1, delta=0.05)
        faultline("compare", results, "--require", "p_wipe<1%")
        faultline("compare", results, "--require", f"p_wipe<{wipe['low'] / 2}", status=3)

    def test_an_open_end_is_shown_and_meets_no_target(self):
        results = run_text("open.db", SMALL, "--plain")
        page = said("compare", results, "--require", "lost<1e12", status=3)
        self.assertRegex(page, r"Records lost, a year \S+ \(\S+ or more\).*no upper end; run without --plain")

    def test_a_certain_loss_differs_from_none_however_unsure_its_count(self):
        text = (
            "cluster: {brokers: 3}\ntopics: [{name: a, partitions: 3, replication.factor: 3, rate: 30000/s}]\n"
            "faults: [{name: crash, kind: crash, broker: each, mtbf: 20d, for: 1m},\n"
            "  {name: pause, kind: pause, broker: each, mtbf: 1d, for: {exponential: 3s}}]\n"
            "policies: {safe: {acks: all}, fast: {acks: 1}}\n"
        )
        for seed in range(1, 9):
            results = run_text("certain.db", text, "--rare", "--trials", 100, "--seed", seed)
            self.assertGreater(sql(results, "SELECT low FROM differences WHERE metric = 'p_loss'")[0][0], 0.9)

    def test_they_name_the_topics_that_drive_them(self):
        topics = [{"name": f"app-{n}", "partitions": 2, "replication.factor": 3, "rate": "9/s"} for n in range(20)]
        topics += [{"name": f"scratch-{n}", "partitions": 3, "replication.factor": 1, "rate": "9/s"} for n in (1, 2)]
        results = run_text(
            "scratch.db",
            f"cluster: {{brokers: 6, racks: 3}}\ntopics: {json.dumps(topics)}\ntrials: 200\nrecord: totals\n"
            "faults: [{name: disk, kind: disk_loss, broker: each, mtbf: 10y, for: 1h}]\n",
        )
        scratch = r"'scratch-\d' and 'scratch-\d' \(2 of 22 topics\)"
        self.assertRegex(said("compare", results), r"chance of loss is driven by 'scratch-\d' and 'scratch-\d'; ")
        self.assertRegex(
            said("compare", results), rf"% of the unavailability is in {scratch}.*of the loss is in {scratch}"
        )

    def test_the_rest_are_the_ordinary_topics_however_far_the_worst_stands_out(self):
        topics = [{"name": f"app-{n}", "assignment": [[1]]} for n in range(5)]
        topics += [{"name": "weak", "assignment": [[2]]}, {"name": "weakest", "assignment": [[3]]}]
        faults = [
            {"kind": "disk_loss", "broker": broker, "mtbf": mtbf, "for": "1h"}
            for broker, mtbf in ((1, "100y"), (2, "2y"), (3, "20d"))
        ]
        text = json.dumps({"cluster": {"brokers": 3}, "topics": topics, "faults": faults, "trials": 20})
        page = said("compare", run_text("rest.db", text, "--record", "totals"))
        self.assertRegex(page, r"driven by 'weakest' and 'weak'; for any other topic it is about (0.9|1.0)")


class Frontier(unittest.TestCase):
    def test_policies_that_are_not_the_baseline_beat_each_other(self):
        found = list(by_policy(rows(run("eight.db", "--trials", 500, scenario="unclean-policies"))).values())
        for beaten, rival in ((2, 8), (5, 6)):
            self.assertEqual(found[beaten - 1]["frontier"], "no")
            self.assertEqual(found[beaten - 1]["beaten_by"], found[rival - 1]["policy"])


class ServiceLevels(unittest.TestCase):
    """One partition of one replica is down for a known time whenever its broker is, so misses can be counted."""

    TEXT = """
cluster: {brokers: 2, startup: 0s}
topics: [{name: pay, assignment: [[1]], rate: 1/s}, {name: logs, assignment: [[2]], rate: 1/s}]
groups: {money: [pay], rest: [logs]}
faults:
  - {name: often, kind: stop, broker: 1, mtbf: 20d, for: 10m}
  - {name: seldom, kind: stop, broker: 1, mtbf: 5y, for: 3h}
trials: 400
record: totals
"""

    def assert_near(self, row, truth):
        """Within three standard errors, since a 95% range misses one of so many."""
        self.assertAlmostEqual(row["mean"], truth, delta=0.75 * (row["high"] - row["low"]))

    def test_the_chance_of_missing_a_period_and_the_budget_used(self):
        def beyond(days, short_ones):
            mean = days / 20
            few = sum(math.exp(-mean) * mean**n / math.factorial(n) for n in range(short_ones + 1))
            return 1 - few * math.exp(-days / 1825)

        down = 10 / (20 * 1440) + 180 / (1825 * 1440)
        month = ("money.available>99.95%/month", 0.0005, beyond(30, 2))
        rare_month = ("money.unavailable<95m/month@2%", 95 / 43200, beyond(30, 9))
        quarter = ("money.unavailable<65m/quarter", 65 / 129600, beyond(90, 6))
        for options, cases in (
            ((), (month, rare_month, quarter)),
            (("--rare", "--trials", 20000), (month, rare_month)),
            (("--plain", "--set", "duration=30d", "--trials", 3000), (month, rare_month)),
        ):
            results = run_text("level.db", self.TEXT, *options)
            for target, budget, chance in cases:
                with self.subTest(options=options, target=target):
                    found = rows(results, "--require", target, status=0 if "@" in target and not options else None)
                    miss, used = (by_metric(found, f"{name} {target}") for name in ("p_miss", "budget_used"))
                    self.assert_near(miss, chance)
                    self.assertLess(miss["high"] - miss["low"], chance)
                    self.assert_near(used, down / budget)
                    self.assertEqual(miss["requirements"] == "missed", chance > 0.05)

    def test_a_mean_that_meets_it_hides_the_bad_month(self):
        results = run_text("hidden.db", self.TEXT)
        faultline("compare", results, "--require", "money.available>99.95%")
        page = said("compare", results, "--require", "money.available>99.95%/month", status=3)
        self.assertIn("must be under 21.6 minutes in 30 days, in all but 5% of months", page)
        faultline("compare", results, "--require", "money.available>99.95%/month@25%")
        faultline("compare", results, "--require", "rest.available>99.95%/month")

    def test_a_script_spends_the_budget_of_one_period(self):
        script = self.TEXT.replace("mtbf: 20d", "at: 1m").replace("mtbf: 5y", "at: 1h, enabled: false")
        results = run_text("script.db", script, "--trials", 1, "--set", "duration=2h")
        target = "money.unavailable<20m/month"
        self.assertAlmostEqual(by_metric(rows(results, "--require", target), f"budget_used {target}")["mean"], 0.5, 1)
        faultline("compare", results, "--require", "money.unavailable<5m/month", status=3)

    def test_what_cannot_be_told_is_refused(self):
        results = run_text("plain.db", self.TEXT, "--plain", "--trials", 2)
        for target, problem in (
            ("available>99.9%/month", "run with --set duration=30d, or again without --plain"),
            ("lost<5/month", "only a share of the time"),
            ("available<99%/month", "allows some time down"),
            ("available>99.95/month", "as in 99.95%"),
            ("available>99%/week", "may end in /month"),
            ("available>99%@1%", "@ is for a service level"),
            ("available>99%/month@200%", "between 0 and 1"),
        ):
            self.assertIn(problem, faultline("compare", results, "--require", target, status=2).stderr)


class TwoRuns(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.text = SMALL + "groups: {money: [pay]}\n"
        cls.before = run_text("before.db", cls.text)

    def test_a_change_for_the_worse_fails_a_build(self):
        after = run_text("after.db", self.text, "--set", "flush.messages=1")
        self.assertIn("'after' is more durable than 'before'", said("compare", self.before, after))
        done = faultline("compare", after, self.before, status=3)
        self.assertIn("the later run is worse in", done.stderr)
        self.assertIn("Group 'money'", done.stdout)
        self.assertNotIn("Caveat", done.stdout)
        found = by_policy(rows(after, self.before, status=3), "p_loss")
        self.assertEqual(found["after"]["finding"], "higher")
        self.assertAlmostEqual(found["after"]["difference"], found["after"]["mean"] - found["before"]["mean"])

    def test_luck_does_not(self):
        self.assertIn("equally available and durable", said("compare", self.before, self.before))
        for seed in range(2, 8):
            faultline("compare", self.before, run_text("luck.db", self.text, "--seed", seed))

    def test_unlike_runs_are_said_to_be(self):
        kinder = run_text("kinder.db", SMALL, "--set", "faults.site.mtbf=9y", "--set", "cluster.writeback=1s")
        page = said("compare", self.before, kinder)
        self.assertIn("differ in what they assume (the faults, cluster.writeback)", page)
        self.assertIn("not compared: the group 'money'", page)
        for extra, problem in (("duration: 100d", "differ in length"), ("policies: {a: {}, b: {}}", "in common")):
            other = run_text("other.db", SMALL + extra)
            self.assertIn(problem, faultline("compare", self.before, other, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
