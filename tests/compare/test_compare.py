"""compare and report, as users run them."""

import csv
import io
import json
import os
import pty
import signal
import sqlite3
import subprocess
import tempfile
import unicodedata
import unittest
from contextlib import closing, suppress
from pathlib import Path

from browser import Browser

PROGRAM = os.environ["FAULTLINE_PROGRAM"]
HERE = Path(__file__).parent
CLEAN, UNCLEAN = "=1+1", "비정상 '<!--"
CRASH = "</script><img src=x onerror=alert(1)>"


def faultline(*arguments, status=0):
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, (done.returncode, done.stderr)
    return done


def rows(database, *options):
    return json.loads(faultline("compare", database, "--format", "json", *options).stdout)


def sql(database, query, *parameters):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(query, parameters).fetchall()


def run(name, *options, scenario=HERE / "awkward.yaml"):
    faultline("run", scenario, "-o", folder / name, *options)
    return folder / name


def setUpModule():
    global folder, database
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    database = run("awkward.db")


def weighted_run():
    return run("weighted.db", "--rare", "--trials", 300, "--force", scenario=HERE.parent / "rare/mixes/unclean.yaml")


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

    def test_rows_agree_with_the_trials(self):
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
            results = run("gate.db", "--force", scenario=scenario)
            page = faultline("compare", results, "--require", requirement, status=status).stdout
            self.assertNotIn("a year", page)
        for kind, delay in (("crash", "{exponential: 1h}"), ("power_loss", "1h")):
            scenario.write_text(
                "cluster: {brokers: 3}\ntopics: [{name: t, replication.factor: 3, rate: 1/s}]\n"
                f"faults: [{{kind: {kind}, broker: 1, at: 1m, for: 1m}}]\nduration: 1h\n"
            )
            results = run("gate.db", "--force", "--set", f"operator.unclean.election.delay={delay}", scenario=scenario)
            faultline("compare", results, "--require", "lost<1", status=3)

    def test_csv_holds_no_formula_and_the_caveat_goes_to_stderr(self):
        done = faultline("compare", database, "--by", "cause", "--format", "csv")
        table = list(csv.DictReader(io.StringIO(done.stdout)))
        self.assertEqual({r["policy"] for r in table}, {"'" + CLEAN, UNCLEAN})
        self.assertEqual({r["cause"] for r in table}, {CRASH, "'@disk"})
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


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, source, width=1040):
        """Returns the kinds of the figures, having checked that each drew something and that nothing went wrong."""
        page = folder / "report.html"
        faultline("report", source, "-o", page, "--force")
        self.assertLess(page.stat().st_size, 3e6)
        self.browser.open(page, width)
        for trouble in ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"):
            self.assertEqual(self.browser.seen(trouble), [])
        self.assertEqual([r["request"]["url"] for r in self.browser.seen("Network.requestWillBeSent")], [page.as_uri()])
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), width)
        self.assertNotRegex(self.text(), r"\b(nan|inf|null)\b")
        self.assertTrue(
            self.browser.evaluate("""Object.values(Chart.instances).every((chart) =>
            chart.getSortedVisibleDatasetMetas().some((meta) => meta.data.some((e) => isFinite(e.x + e.y))))""")
        )
        return self.browser.evaluate("[...document.querySelectorAll('figure:has(canvas)')].map((f) => f.dataset.chart)")

    def text(self):
        return self.browser.evaluate("document.body.innerText")

    def test_the_page_is_whole_on_a_desktop_a_phone_and_paper(self):
        for width in (360, 1040):
            self.assertEqual(
                self.show(database, width),
                [kind for kind in ("frontier", "sizes", "causes", "timeline") for _ in range(2)],
            )
        self.assertTrue(self.browser.evaluate("document.querySelector('main').innerText").startswith("A trade-off"))
        self.assertTrue(self.browser.pdf().startswith(b"%PDF"))

    def test_names_stay_text(self):
        self.show(database)
        for name in (CRASH, UNCLEAN, "a.b<c", "<i>real</i>"):
            self.assertIn(name, self.text())
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('img, i').length"), 0)

    def test_pointing_at_a_policy_gives_its_figures(self):
        self.show(database)
        x, y = self.browser.evaluate("""(() => {
            const chart = Chart.instances[0], point = chart.getDatasetMeta(1).data[0];
            chart.canvas.scrollIntoView();
            const box = chart.canvas.getBoundingClientRect();
            return [box.x + point.x, box.y + point.y]; })()""")
        self.browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        lines = self.browser.evaluate("""new Promise(function wait(done) {
            const body = Chart.instances[0].tooltip.body;
            body ? done(body[0].lines) : requestAnimationFrame(() => wait(done)); })""")
        self.assertEqual(lines[0], UNCLEAN)
        self.assertIn(
            " ".join(lines[2].split(": ")[1].split()), " ".join(faultline("compare", database).stdout.split())
        )

    def test_the_worst_trial_is_replayed_if_its_events_were_not_kept(self):
        def worst_incidents(source):
            self.show(source)
            return self.browser.evaluate("document.querySelector('#incidents').innerHTML")

        self.assertEqual(worst_incidents(run("lean.db", "--record", "totals")), worst_incidents(database))

    def test_its_scenario_gives_the_same_figures(self):
        source = run("changed.db", "--trials", "20", "--seed", "7", "--set", "min.insync.replicas=2")
        self.show(source)
        (folder / "scenario.yaml").write_text(self.browser.evaluate("document.querySelector('#scenario').textContent"))
        self.assertIn("faultline run scenario.yaml --trials 20", self.text())
        self.assertEqual(rows(run("again.db", "--trials", "20", scenario=folder / "scenario.yaml")), rows(source))

    def test_a_script_a_sweep_a_quiet_run_and_weighted_trials(self):
        self.assertIn("timeline", self.show(run("script.db", scenario=HERE / "../scenarios/unclean-election.yaml")))
        sweep = folder / "sweep.yaml"
        sweep.write_text(
            (HERE / "awkward.yaml").read_text() + "sweep: {replication.factor: [1, 2, 3], acks: [1, all]}\n"
        )
        self.show(run("sweep.db", "--trials", "20", scenario=sweep), 360)
        self.assertIn("Of 12 policies", self.text())
        self.show(run("quiet.db", "--trials", "2", "--set", "duration=1s"))
        self.assertIn("No partition was ever unavailable", self.text())
        self.show(weighted_run())
        self.assertIn("steered towards loss", self.text())

    def test_no_file_is_lost(self):
        taken = folder / "taken.html"
        taken.write_text("mine")
        self.assertIn("--force", faultline("report", database, "-o", taken, status=2).stderr)
        faultline("report", folder / "missing.db", "-o", taken, "--force", status=2)
        self.assertEqual(taken.read_text(), "mine")
        faultline("report", database, "-o", database, "--force", status=2)
        self.assertEqual(sql(database, "SELECT count(*) FROM trials"), [(600,)])


if __name__ == "__main__":
    unittest.main()
