"""What applications see: consumer groups' differences, targets and service levels, against figures worked by hand."""

import json
import math
import unittest

from runs import faultline, folder, rows, run_text, said, sql

# Broker 1 holds half of what 'billing' reads, and broker 2 every group's offsets.
CLUSTER = """
cluster: {brokers: 3, racks: 3, startup: 0s, recovery: 1TB/s}
start: {logs: empty}
record: totals
topics:
  - {name: orders, assignment: [[1], [3]], rate: 100/s}
  - {name: clicks, assignment: [[3]], rate: 10/s}
  - {name: __consumer_offsets, assignment: [[2]], rate: 0.001/s}
"""
GROUPS = "consumers: [{group: billing, topics: orders}, {group: web.search, topics: clicks, client: librdkafka}]\n"

SESSIONS = (
    CLUSTER
    + GROUPS
    + """duration: 1000s
trials: 30
faults: [{kind: crash, broker: 2, at: 100s, for: 200s}]
policies: {short: {}, long: {session.timeout.ms: 145000}, longer: {session.timeout.ms: 300000}}
"""
)

# Broker 3 is 100 s behind when it is back at 250 s. A clean election waits until 700 s for broker 2.
HANGING = """
cluster: {brokers: 3, racks: 3, startup: 0s, client_redeploy: 1s, client_repair: 600s}
duration: 1000s
trials: 30
start: {logs: empty}
topics:
  - {name: orders, assignment: [[2, 3]], rate: 100/s, config: {transactional.id: shop}}
  - {name: __transaction_state, assignment: [[1]]}
  - {name: __consumer_offsets, assignment: [[1]]}
consumers: [{group: billing, topics: orders, config: {isolation.level: read_committed}}]
faults: [{kind: stop, broker: 3, at: 100s, for: 150s}, {kind: stop, broker: 2, at: 200s, for: 500s}]
policies: {clean: {unclean.leader.election.enable: false}, unclean: {unclean.leader.election.enable: true}}
"""


def crashing(broker: int, mtbf: str, groups: str = GROUPS) -> str:
    return CLUSTER + groups + f"trials: 100\nfaults: [{{kind: crash, broker: {broker}, mtbf: {mtbf}, for: 1h}}]\n"


def find(found, metric, group=None, policy="default"):
    (row,) = (r for r in found if (r["metric"], r["consumer_group"], r["policy"]) == (metric, group, policy))
    return row


class Differences(unittest.TestCase):
    def test_a_longer_session_trades_a_stall_for_rereads(self):
        """librdkafka reads on for 100 s more, at 10 records a second, and none of that is committed."""
        database = run_text("sessions.db", SESSIONS)
        found = rows(database)
        stall = find(found, "cannot_read", "web.search", "long")
        self.assertAlmostEqual(stall["difference"], -0.1, places=6)
        self.assertAlmostEqual(stall["difference_low"], stall["difference_high"], places=6)
        self.assertAlmostEqual(find(found, "cannot_read", None, "long")["difference"], -0.05, places=6)
        self.assertAlmostEqual(find(found, "reprocessed", None, "long")["difference"], 1000, delta=1)
        self.assertEqual(find(found, "cannot_read", "billing", "long")["finding"], "same")
        page = said("compare", database)
        self.assertIn("For applications, 'long' means less time unable to read; but more records read again.", page)
        self.assertIn("time unable to read: down by 50.0 s a group", page)
        self.assertIn("Change to 'longer'. It does better, at no cost", page)

    def test_a_sweep_of_assumptions_pairs_each_policy_with_its_own_baseline(self):
        database = run_text("swept.db", SESSIONS + "sweep: {cluster.startup: [0s, 50s]}\n")
        pairs = sql(
            database,
            "SELECT baseline, mean, high - low FROM consumer_differences WHERE policy LIKE 'long,%'"
            " AND metric = 'cannot_read' AND consumer_group = 'web.search'",
        )
        self.assertEqual(len({baseline for baseline, _, _ in pairs}), 2)
        for _, mean, width in pairs:
            self.assertAlmostEqual(mean, -0.1, places=6)
            self.assertLess(width, 1e-6)

    def test_hanging_transactions_are_in_the_price_of_unclean_election(self):
        """One hangs, for 450 s spared on one partition of three: 0.4 for each minute."""
        database = run_text("hanging.db", HANGING)
        page = said("compare", database)
        self.assertIn("more time unable to read and more hanging transactions", page)
        self.assertIn("worse hanging transactions: up by 1.00", page)
        self.assertRegex(page, r"Each minute that is spared also costs applications 0\.(39\d|4|40\d) hanging")
        self.assertAlmostEqual(
            find(rows(database), "cannot_read", "billing", "unclean")["difference"], 0.150, delta=0.005
        )
        self.assertIn("'clean' is the cheapest", said("compare", database, "--require", "hanging_transactions<0.5"))

    def test_a_later_run_that_is_worse_for_a_group_fails(self):
        """With the usual session the group must join again, and cannot commit for 3 s more."""
        script = (
            CLUSTER + GROUPS + "duration: 1000s\ntrials: 30\nfaults: [{kind: crash, broker: 2, at: 9s, for: 99s}]\n"
        )
        before = run_text("before.db", script, "--set", "session.timeout.ms=300000")
        after = run_text("after.db", script)
        self.assertIn("worse in time unable to commit", faultline("compare", before, after, status=3).stderr)
        faultline("compare", after, before)
        other = run_text("other.db", script.replace("web.search", "web"))
        self.assertIn("different consumer groups", said("compare", before, other))


class Targets(unittest.TestCase):
    def assert_holds(self, row, exact):
        """Half as wide again as the range, so that a change of the draws will not fail it; and no vacuous one."""
        self.assertLessEqual(row["mean"] - 1.5 * (row["mean"] - row["low"]), exact, row)
        self.assertGreaterEqual(row["mean"] + 1.5 * (row["high"] - row["mean"]), exact, row)
        self.assertLess(row["high"] - row["low"], 0.5 * exact, row)

    def test_a_month_misses_as_often_as_poisson_says(self):
        """A crash costs 'billing' 30 minutes. 99.95% allows 21.6, and so none; 99.9% allows one."""
        for mtbf_d, options in ((30, ()), (90, ()), (90, ("--rare", "--trials", 2000))):
            database = run_text("months.db", crashing(1, f"{mtbf_d}d"), *options)
            crashes = 30 / mtbf_d
            none, one = "billing.can_read>99.95%/month", "billing.available>99.9%/month"
            both = "cannot_read<10m/month"
            found = rows(database, "--require", none, "--require", one, "--require", both, status=3)
            self.assert_holds(find(found, f"p_miss {none}", "billing"), 1 - math.exp(-crashes))
            self.assert_holds(find(found, f"p_miss {one}", "billing"), 1 - (1 + crashes) * math.exp(-crashes))
            self.assert_holds(find(found, f"budget_used {none}", "billing"), crashes * 30 / 21.6)
            self.assert_holds(find(found, f"p_miss {both}"), 1 - math.exp(-crashes))
            self.assert_holds(find(found, f"budget_used {both}"), crashes * 15 / 10)

    def test_commits_have_a_service_level_and_rereads_a_limit(self):
        """Each hour without the coordinator has librdkafka read 46 s of traffic again."""
        database = run_text("commits.db", crashing(2, "30d"))
        level = "web.search.can_commit>99.9%/quarter"
        found = rows(database, "--require", level, status=3)
        self.assert_holds(find(found, f"p_miss {level}", "web.search"), 1 - (1 + 3 + 9 / 2) * math.exp(-3))
        self.assert_holds(find(found, "reprocessed", "web.search"), 365 / 30 * 460)
        faultline("compare", database, "--require", "web.search.reprocessed<7000", "--require", "cannot_commit<15h/y")
        self.assertIn("missed", said("compare", database, "--require", "reprocessed<4000", status=3))

    def test_a_greatest_lag_allows_for_what_no_trial_met(self):
        """Each year 'billing' is 50 records a second behind for a minute, and once in 1,000 years for 100 hours."""
        faults = "[{kind: stop, broker: 1, mtbf: 10d, for: 1m}, {kind: stop, broker: 1, mtbf: 1000y, for: 100h}]"
        text = (
            CLUSTER + GROUPS + f"config: {{delivery.timeout.ms: {10**9}, buffer.memory: {10**11}}}\nfaults: {faults}\n"
        )
        database = run_text("lag.db", text, "--trials", 20)
        self.assert_holds(find(rows(database), "max_lag", "billing"), 50 * (60 + 100 * 3600 / 1000))

    def test_many_groups_get_the_ranges_that_one_does(self):
        many = json.dumps([{"group": f"g{number}", "topics": "orders"} for number in range(2100)])
        database = run_text("many.db", crashing(1, "90d", f"consumers: {many}\n"), "--rare", "--trials", 300)
        self.assert_holds(find(rows(database), "cannot_read", "g2099"), 0.5 / 24 / 90)
        self.assertLess(len(faultline("compare", database).stdout.splitlines()), 100)

    def test_a_resumed_run_has_the_same_figures(self):
        level = ("--require", "billing.can_read>99.9%/month")
        straight = run_text("straight.db", crashing(1, "30d"))
        resumed = run_text("resumed.db", crashing(1, "30d"), "--trials", 1)
        faultline("run", resumed.with_suffix(".yaml"), "-o", resumed, "--resume")
        self.assertEqual(rows(resumed, *level, status=3), rows(straight, *level, status=3))

    def test_a_bad_target_is_refused_with_its_cause(self):
        database = run_text("plain.db", crashing(1, "30d"), "--plain")
        bare = run_text("bare.db", crashing(1, "30d", ""), "--plain")
        for source, target, cause in (
            (database, "biling.cannot_read<1%", "its consumer groups are billing, web.search"),
            (database, "billing.lost<1", "lost is counted for topics, and 'billing' is a consumer group"),
            (database, "billing.skipped<5/month", "only a share of the time"),
            (database, "billing.can_read>99%/month", "again without --plain"),
            (bare, "skipped<1", "no consumer groups"),
        ):
            self.assertIn(cause, " ".join(faultline("compare", source, "--require", target, status=2).stderr.split()))
        self.assertEqual(sql(bare, "SELECT * FROM estimates WHERE metric = 'skipped'"), [])

    def test_plain_trials_leave_rereads_no_upper_end(self):
        database = run_text("open.db", crashing(2, "30d"), "--plain")
        self.assertIn("no upper end", said("compare", database, "--require", "reprocessed<1e9", status=3))


class Advice(unittest.TestCase):
    """Of 50 partitions, one holds the offsets, on one broker. Another has two replicas and min ISR 2."""

    SCENARIO = """
cluster: {brokers: 3, racks: 3, startup: 0s, recovery: 1TB/s}
config: {min.insync.replicas: 2}
topics:
  - {name: orders, partitions: 48, replication.factor: 3, rate: 48/s}
  - {name: logs, assignment: [[1, 3]], rate: 1/s}
  - {name: __consumer_offsets, assignment: [[2]], rate: 0.001/s, config: {min.insync.replicas: 1}}
faults: [{kind: stop, broker: each, mtbf: 60d, for: 1h}]
"""
    GROUPS = "consumers: [{group: billing, topics: orders, client: librdkafka}]\n"

    def ask(self, command, text, *options):
        scenario = folder / "advised.yaml"
        scenario.write_text(text)
        return json.loads(faultline(command, scenario, "--format", "json", *options).stdout)

    def test_the_offsets_topic_is_ranked_by_what_groups_suffer(self):
        """'logs' is down twice as long, so it comes first until there is a group, which stalls for 365 / 60 hours."""
        bare = self.ask("advise", self.SCENARIO)
        self.assertEqual([change["topics"] for change in bare["changes"]], [["logs"], ["__consumer_offsets"]])
        advice = self.ask("advise", self.SCENARIO + self.GROUPS)
        first = advice["changes"][0]
        self.assertEqual(first["topics"], ["__consumer_offsets"])
        self.assertAlmostEqual(first["cannot_commit"]["without"]["mean"] * 60 * 24, 1, delta=0.1)
        self.assertLess(advice["after"]["cannot_read"]["mean"], 0.02 * advice["today"]["cannot_read"]["mean"])

    def test_a_service_level_gets_the_change_that_it_needs_and_no_other(self):
        for level, topic in (
            ("billing.can_commit>99.95%/month", "__consumer_offsets"),
            ("logs.available>99.95%/month", "logs"),
        ):
            text = self.SCENARIO + self.GROUPS + "groups: {logs: [logs]}\n"
            advice = self.ask("advise", text, "--require", level)
            self.assertEqual(advice["requirements"], "met")
            self.assertEqual([change["topics"] for change in advice["changes"]], [[topic]])

    def test_a_service_level_hinges_on_the_rate_of_failure(self):
        """1 - exp(-30 / 60) of months miss it. That is 50% where a broker stops every 30 / ln 2 = 43 days."""
        scenario = folder / "hinge.yaml"
        scenario.write_text(self.SCENARIO + self.GROUPS)
        page = said("sensitivity", scenario, "--require", "billing.can_commit>99.95%/month@50%")
        self.assertIn("'default' meets the requirements", page)
        self.assertRegex(page, r"mtbf.{0,40}\b4[0-7](\.\d)? ?d")


if __name__ == "__main__":
    unittest.main()
