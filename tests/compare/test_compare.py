"""compare, as users run it."""

import csv
import io
import os
import pty
import signal
import subprocess
import unicodedata
import unittest
from contextlib import suppress

from runs import CLEAN, CRASH, HERE, PROGRAM, UNCLEAN, faultline, folder, rows, run, sql, weighted_run


def setUpModule():
    global database
    database = run("awkward.db")


class Compare(unittest.TestCase):
    def test_the_verdict_comes_with_its_caveat_and_for_each_group(self):
        page = faultline("compare", database).stdout
        self.assertEqual(page.count(f"A trade-off: '{UNCLEAN}' is more available than '{CLEAN}', but less durable."), 3)
        self.assertEqual(page.count("Exchange rate:"), 3)
        self.assertLess(page.index("Caveat: Brokers fail far more often"), page.index("Group '결제'"))

    def test_korean_names_line_up(self):
        def column(line, text):
            return sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in line[: line.index(text)])

        lines = faultline("compare", database, "--by", "topic").stdout.splitlines()
        self.assertEqual(len({column(line, "orders") for line in lines if "orders" in line}), 1)
        self.assertTrue(any(line.startswith(UNCLEAN) and "orders" in line for line in lines))

    def test_rows_of_a_plain_run_agree_with_the_trials(self):
        database = run("plain.db", "--plain")
        for row in rows(database):
            if row["metric"] in ("unwritable", "lost"):
                table = (
                    "group_trials WHERE topic_group = ?2 AND" if row["topic_group"] else "trials WHERE ?2 IS NULL AND"
                )
                query = f"SELECT {row['metric']} FROM {table} policy = ?1 ORDER BY 1"
                values = [value for (value,) in sql(database, query, row["policy"], row["topic_group"])]
                for key, value in (
                    ("mean", sum(values) / 300),
                    ("p95", values[-16]),
                    ("p99", values[-4]),
                    ("worst", values[-1]),
                ):
                    self.assertAlmostEqual(row[key], value, delta=1e-9 * value)

    def test_breakdowns_add_up_whatever_is_recorded(self):
        totals = run("totals.db", "--record", "totals", "--trials", "100")
        faultline("run", HERE / "awkward.yaml", "-o", totals, "--record", "totals", "--resume")
        means = {(r["policy"], r["metric"]): r["mean"] for r in rows(database) if r["topic_group"] is None}
        for by, sizes in (("cause", {}), ("topic", {"orders": 6 / 8, "logs": 2 / 8})):
            shares = rows(database, "--by", by)
            self.assertEqual(shares, rows(totals, "--by", by))
            for policy in (CLEAN, UNCLEAN):
                own = [share for share in shares if share["policy"] == policy]
                unwritable = sum(share["unwritable"] * sizes.get(share[by], 1) for share in own)
                self.assertAlmostEqual(unwritable / means[policy, "unwritable"], 1, places=6)
                self.assertAlmostEqual(sum(share["lost"] for share in own), means[policy, "lost"], places=3)

    def test_storage_is_rate_by_retention_by_replicas(self):
        self.assertEqual(rows(database)[0]["storage_bytes"], 70 * 1000 * 7 * 86400 * 2)
        capped = run("capped.db", "--trials", "1", "--set", "retention.bytes=1000000")
        self.assertEqual(rows(capped)[0]["storage_bytes"], 8 * 1e6 * 2)

    def test_storage_is_what_brokers_keep_of_tiered_and_compacted_topics(self):
        tiered = ("--set", "remote.storage.enable=true", "--set", "local.retention.ms=3600000")
        self.assertAlmostEqual(rows(run("tiered.db", "--trials", "1", *tiered))[0]["storage_bytes"], 70_000 * 3600 * 2)
        for name, key in (("compacted", "cleanup.policy=compact"), ("trimmed", "trimmed=true")):
            small = run(f"{name}.db", "--trials", "1", "--set", key, "--set", "segment.bytes=10000000")
            self.assertAlmostEqual(rows(small)[0]["storage_bytes"], 8 * 1e7 * 2)

    def test_requirements_set_the_exit_status(self):
        page = faultline("compare", database, "--require", "a.b<c.p_loss<50%").stdout
        self.assertIn(f"'{CLEAN}' is the cheapest policy", page)
        answers = {r["policy"]: r["requirements"] for r in rows(database, "--require", "결제.p_loss<50%")}
        self.assertEqual(answers, {CLEAN: "cheapest", UNCLEAN: "missed"})
        faultline("compare", database, "--require", "p_loss<50%", "--require", "unwritable<1s/y", status=3)
        self.assertEqual(faultline("compare", database, "--require", "pay.p_loss<1", status=2).stdout, "")

    def test_a_limit_for_a_short_trial_is_also_given_for_a_year(self):
        scenario = folder / "short.yaml"
        scenario.write_text(
            "cluster: {brokers: 3}\ntopics: [{name: t, replication.factor: 3, rate: 1/s}]\n"
            "faults: [{kind: stop, broker: 1, mtbf: 30d, for: 1m}]\nduration: 73d\ntrials: 100\n"
        )
        faultline("run", scenario, "-o", folder / "short.db")
        page = faultline("compare", folder / "short.db", "--require", "p_loss<10%", "--require", "unavailable<1").stdout
        self.assertIn("p_loss<10% is a limit for one trial of 73 days, and comes to 41.0% a year.", page)
        self.assertEqual(page.count("is a limit for"), 1)

    def test_no_loss_seen_under_a_script_proves_only_what_was_not_left_to_chance(self):
        scenario = folder / "script.yaml"
        for fault, requirement, status in (
            ("broker: 1, for: 1m", "lost<1", 0),
            ("broker: 1, for: 1m", "p_loss<1e-6", 3),
            ("broker: 1, for: 1m", "p_loss<10%", 0),
            ("broker: random, for: 1m", "lost<1", 3),
            ("broker: 1, for: {exponential: 1m}", "lost<1", 3),
        ):
            scenario.write_text(
                "cluster: {brokers: 3}\ntopics: [{name: t, replication.factor: 3, rate: 1/s}]\n"
                f"faults: [{{kind: crash, at: 1d, {fault}}}]\nduration: 60d\ntrials: 100\n"
            )
            results = run("gate.db", scenario=scenario)
            page = faultline("compare", results, "--require", requirement, status=status).stdout
            self.assertNotIn("a year", page)
        for kind, delay in (("crash", "{exponential: 1h}"), ("power_loss", "1h")):
            scenario.write_text(
                "cluster: {brokers: 3}\ntopics: [{name: t, replication.factor: 3, rate: 1/s}]\n"
                f"faults: [{{kind: {kind}, broker: 1, at: 1m, for: 1m}}]\nduration: 1h\n"
            )
            results = run("gate.db", "--set", f"operator.unclean.election.delay={delay}", scenario=scenario)
            faultline("compare", results, "--require", "lost<1", status=3)

    def test_csv_holds_no_formula_and_the_caveat_goes_to_stderr(self):
        done = faultline("compare", database, "--by", "cause", "--format", "csv")
        table = list(csv.DictReader(io.StringIO(done.stdout)))
        self.assertEqual({r["policy"] for r in table}, {"'" + CLEAN, UNCLEAN})
        self.assertEqual({r["cause"] for r in table if " + " not in r["cause"]}, {CRASH, "'@disk"})
        self.assertIn("'@disk + @disk + @disk", {r["cause"] for r in table})
        self.assertIn("Brokers fail far more often", done.stderr)

    def test_colour_is_for_a_terminal_that_wants_it(self):
        def on_terminal(no_colour):
            screen, terminal = pty.openpty()
            environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_colour}
            with subprocess.Popen([PROGRAM, "compare", database], stdout=terminal, env=environment):
                os.close(terminal)
                shown = b""
                with suppress(OSError), open(screen, "rb", buffering=0) as reader:
                    while chunk := reader.read(4096):
                        shown += chunk
            self.assertIn(b"A trade-off", shown)
            return shown

        self.assertIn(b"\033[", on_terminal(""))
        self.assertNotIn(b"\033", on_terminal("1"))
        self.assertNotIn("\033", faultline("compare", database).stdout)

    def test_a_closed_pipe_ends_it_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run([PROGRAM, "compare", database], stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, b""))

    def test_weighted_trials_are_never_counted_as_years(self):
        copy = weighted_run()
        page = faultline("compare", copy).stdout
        self.assertIn("weighted trials", page)
        self.assertNotIn("Bad years", page)
        self.assertNotRegex(page, r"\bnan\b|equally available")
        self.assertEqual({row["worst"] for row in rows(copy)}, {None})
        faultline("compare", copy, "--require", "longest_outage_s<1e9", status=3)


if __name__ == "__main__":
    unittest.main()
