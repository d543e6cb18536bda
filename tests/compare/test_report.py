"""report, as a browser shows it."""

import base64
import json
import math
import os
import re
import subprocess
import unittest
from pathlib import Path

import browser
from runs import CRASH, HERE, PROGRAM, UNCLEAN, faultline, folder, rows, run, run_text, sql, weighted_run
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait


def setUpModule():
    global database
    database = run("awkward.db")


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = browser.start()
        cls.addClassCleanup(cls.browser.quit)

    def evaluate(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def show(self, source, *options, width=1040, scheme="light"):
        """Returns the kinds of the figures, having checked that each drew something and that nothing went wrong."""
        page = folder / "report.html"
        faultline("report", source, "-o", page, "--force", *options)
        self.assertLess(page.stat().st_size, 3e6)
        self.assertEqual(browser.visit(self.browser, page, width, scheme), [page.as_uri()])
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertLessEqual(self.evaluate("document.documentElement.scrollWidth"), width)
        self.assertNotRegex(self.text(), r"\b(nan|inf|null)\b")
        self.assertTrue(
            self.evaluate("""Object.values(Chart.instances).every((chart) =>
            chart.getSortedVisibleDatasetMetas().some((meta) => meta.data.some((e) => isFinite(e.x + e.y))))""")
        )
        return self.evaluate("[...document.querySelectorAll('figure:has(canvas)')].map((f) => f.dataset.chart)")

    def text(self, part="body"):
        return self.evaluate(f"document.querySelector('{part}').innerText")

    def chart(self, kind, nth=0):
        """The data of a figure."""
        return self.evaluate(f"JSON.parse(document.querySelectorAll('[data-chart={kind}] script')[{nth}].text)")

    def test_the_page_is_whole_on_a_desktop_and_a_phone(self):
        for width in (360, 1040):
            self.assertEqual(set(self.show(database, width=width)), {"frontier", "curves", "causes", "timeline"})

    def test_it_opens_with_the_decision_and_the_caveats_come_after(self):
        self.show(database)
        opening = self.text("#decision")
        self.assertRegex(opening, r"^Keep '=1\+1', unless one minute with every partition down is worse for you than")
        self.assertRegex(opening, r"(?s)GAINS.*takes no writes falls from.*COSTS.*rises from.*How sure is this")
        self.assertNotRegex(opening, r"p_loss| --|frontier|baseline|Brokers fail far more often")
        self.assertIn("Brokers fail far more often", self.text("#assumptions"))
        for word in ("Frontier", "Baseline", "Fenced", "p_loss"):
            self.assertIn(word, self.text("#words"))

    def test_what_applications_see_stays_short_with_a_thousand_groups(self):
        """One group is stalled for 200 s of 1,000, and the others for 50 s."""
        stalled = "<b>team-" + "x" * 80
        groups = [{"group": f"app-{number}", "topics": "clicks"} for number in range(999)]
        scenario = {
            "cluster": {"brokers": 3, "startup": "0s", "recovery": "1TB/s"},
            "topics": [
                {"name": name, "assignment": [[broker]], "rate": "1/s"}
                for broker, name in enumerate(("orders", "clicks", "__consumer_offsets"), 1)
            ],
            "consumers": [*groups, {"group": stalled, "topics": "orders"}],
            "faults": [{"kind": "crash", "broker": n, "at": "100s", "for": t} for n, t in ((1, "200s"), (2, "50s"))],
            "policies": {"a": {}, "b": {"auto.offset.reset": "earliest"}},
            "duration": "1000s",
            "trials": 3,
        }
        source = run_text("applications.db", json.dumps(scenario))
        self.show(source, "--require", "app-7.can_read>99.99%/month@90%", width=360)
        section = self.text("#applications")
        self.assertRegex(section, r"The average group cannot read for 5[01](\.\d)? seconds")
        self.assertRegex(section, f"'{stalled}' stalls most: 3.3[3-6] minutes")
        self.assertIn("of 1,000 consumer groups", section)
        self.assertLess(self.evaluate("document.querySelector('#applications').offsetHeight"), 1200)
        self.evaluate("document.querySelector('#applications details').open = true")
        self.assertLessEqual(self.evaluate("document.documentElement.scrollWidth"), 360)
        self.assertLess(self.evaluate("document.querySelectorAll('#applications tr').length"), 40)
        self.assertRegex(self.text("#decision"), r"Budget used[^%]*(.*\n)*?.*(19|20)\.\d%")

    def test_the_dark_scheme_reaches_the_charts_and_not_paper(self):
        def lightness():
            colours = self.evaluate("[getComputedStyle(document.body).backgroundColor, Chart.defaults.color]")
            return int(re.findall(r"\d+", colours[0])[0]), int(colours[1][1:3], 16)

        self.show(database, scheme="dark")
        paper, ink = lightness()
        self.assertGreater(ink, paper + 100)
        browser.emulate(self.browser, "dark", "print")
        WebDriverWait(self.browser, 30).until(lambda _: lightness()[0] > lightness()[1] + 100)

    def test_paper_has_what_the_screen_folds_away(self):
        self.show(database)
        self.evaluate("addEventListener('beforeprint', () => window.printed = scenario.checkVisibility())")
        self.assertTrue(base64.b64decode(self.browser.print_page()).startswith(b"%PDF"))
        self.assertTrue(self.evaluate("window.printed"))

    def test_a_keyboard_reaches_every_charts_figures(self):
        self.show(database)
        for figure in self.browser.find_elements(By.CSS_SELECTOR, "figure"):
            figure.find_element(By.CSS_SELECTOR, "summary").send_keys(Keys.ENTER)
            self.assertRegex(figure.find_element(By.CSS_SELECTOR, "tbody").text, r"\d")

    def test_every_policy_is_drawn_and_its_label_is_nearest_its_own_point(self):
        for study in ("replication", "unclean-policies"):
            results = run("study.db", "--plain", "--trials", 300, scenario=study)
            for width in (390, 1040):
                self.show(results, width=width)
                charts = self.evaluate("""Object.values(Chart.instances).filter((c) => c.placedLabels).map((chart) =>
                    [chart.placedLabels.map(({ left, top, width, height, marks }) =>
                        [left, top, left + width, top + height, marks.map(({ index }) => index)]),
                     chart.getDatasetMeta(0).data.map(({ x, y }) => [x, y])])""")
                self.assertEqual(len(charts), 2)
                for labels, points in charts:
                    self.assertEqual(sorted(index for *_, owners in labels for index in owners), list(range(8)))
                    for left, top, right, bottom, owners in labels:
                        gaps = [math.hypot(max(left - x, 0, x - right), max(top - y, 0, y - bottom)) for x, y in points]
                        self.assertIn(gaps.index(min(gaps)), owners)
            self.assertEqual(len(self.chart("curves")["series"]), 8)

    def test_the_worst_incident_is_told_with_what_the_other_policy_cost(self):
        self.show(database)
        told = " ".join(self.text("#incidents").split())
        explained = faultline("explain", database, "--top", 1).stdout
        lines = re.findall(r"^ +\d*d? ?\d\d:\d\d:\d\d  (.*)", explained, re.M)
        self.assertGreater(len(lines), 2)
        for line in lines:
            self.assertIn(line, told)
        self.assertRegex(told, r"What the same faults cost under each policy.*=1\+1 [\d,]+ ")

    def test_an_outage_shows_before_kafka_notices_and_however_small(self):
        self.show(
            run_text(
                "small.db",
                "cluster: {brokers: 3}\nduration: 1h\nfaults: [{kind: crash, broker: 1, at: 1m, for: 10m}]\ntopics:\n"
                "  - {name: wide, partitions: 999, replication.factor: 3, rate: 10/s}\n"
                "  - {name: lone, assignment: [[1], [1], [1]], rate: 10/s}\n",
            )
        )
        told = self.text("#incidents")
        self.assertIn("before Kafka notices: at most 336", told)
        self.assertIn("Partitions with no leader: at most 3\n", told)
        self.assertIn("crash broker 1 at 1m for 10m", self.text("[data-chart=timeline] .legend"))
        tops = self.evaluate("Object.values(Chart.instances).map((chart) => chart.scales.y.max)")
        self.assertLessEqual({3, 336, 999}, set(tops))

    def test_the_largest_loss_is_found_among_trials_that_lost_more_in_all(self):
        text = (
            "cluster: {brokers: 3}\nconfig: {retention.ms: 86400000}\ntrials: 2000\n"
            "topics: [{name: a, assignment: [[1]], rate: 10/s}, {name: b, assignment: [[2]], rate: 15/s}]\nfaults:\n"
            "  - {name: often, kind: disk_loss, broker: 1, mtbf: 20d}\n"
            "  - {name: seldom, kind: disk_loss, broker: 2, mtbf: 700y}\n"
        )
        kept = run_text("kept.db", text, "--plain", "--record", "incidents")
        ((largest, trial),) = sql(kept, "SELECT max(lost), trial FROM incidents")
        query = "SELECT count(*) FROM trials WHERE lost > (SELECT lost FROM trials WHERE trial = ?)"
        self.assertGreater(sql(kept, query, trial)[0][0], 30)
        self.show(run_text("deep.db", text, "--plain", "--record", "totals"))
        self.assertIn(f"The largest loss\n\nLost: {largest:,} ", self.text("#incidents"))

    def test_each_size_of_loss_has_its_chance_and_a_service_level_its_budget(self):
        self.show(database, "--require", "available>99%/month@30%")
        drawn = self.evaluate("JSON.parse(document.querySelector('#losses script').text).series")
        for series in drawn:
            query = "SELECT mean FROM loss_chances WHERE policy = ? AND topic_group IS NULL ORDER BY records"
            for point, (mean,) in zip(series["points"], sql(database, query, series["name"]), strict=False):
                self.assertAlmostEqual(point["mean"], mean)
        self.assertEqual(len(drawn), 2)
        self.assertIn("Chance of a wipe", self.text("#losses"))
        self.assertRegex(
            self.text("#decision"), r"(?s)7.2 hours in 30 days.*Chance of missing it, a month.*Budget used"
        )

    def test_a_disaster_that_no_trial_met_is_told_with_its_odds(self):
        disks = "  - {name: disk, kind: disk_loss, broker: each, mtbf: 50y, for: 1h}\npolicies:"
        text = (HERE / "cheapest.yaml").read_text().replace("policies:", disks).replace("true", "false")
        self.show(run_text("disaster.db", text, "--trials", 100, "--set", "replication.factor=2"))
        self.assertRegex(self.text("#incidents"), r"(?s)The disaster.*come about once in.*in the whole trials")

    def test_the_reader_learns_what_a_policy_sets_and_the_worst_under_their_own(self):
        text = re.sub(r",? *rate: [^,}\n]*", "", (HERE / "cheapest.yaml").read_text())
        unmeasured = run_text("unmeasured.db", text, "--trials", 50)
        self.show(unmeasured)
        opening = self.text("#decision")
        self.assertIn("It sets unclean.leader.election.enable to true.", opening)
        self.assertRegex(opening, "(?s)traffic is made up.*Only these policies")
        self.assertRegex(self.text("#incidents"), "(?s), under 'unclean'.*, under 'today'")
        self.assertIn("add --policy today", faultline("explain", unmeasured).stderr)

    def test_a_drill_that_did_no_harm_has_its_timeline(self):
        follower_stops = """cluster: {brokers: 3}
topics: [{name: orders, assignment: [[3, 1, 2], [2, 1, 3], [2, 3, 1]], rate: 300/s}]
faults: [{kind: stop, broker: 1, at: 1m, for: 10m}]
duration: 30m
"""
        self.assertEqual(self.show(run_text("drill.db", follower_stops)), ["timeline"])
        self.assertIn("Partitions short of a replica: at most 3", self.text())

    def test_a_numeric_sweep_has_its_curve(self):
        text = (HERE / "cheapest.yaml").read_text() + "sweep: {faults.site.for: [1h, 10m, 2d]}\n"
        results = run_text("curve.db", text, "--plain", "--trials", 200)
        self.show(results, width=390)
        self.assertIn("faults.site.for, which is assumed", self.text("#decision"))
        curves = self.evaluate("""Object.values(Chart.instances).find((c) => c.options.scales.x.title.text
            .startsWith('faults.site.for')).data.datasets
            .map(({ label, data }) => [label, data.map((p) => p.point.mean)])""")
        means = {row["policy"]: row["mean"] * 525600 for row in rows(results) if row["metric"] == "unwritable"}
        self.assertEqual([name for name, _ in curves], ["today", "unclean"])
        for name, heights in curves:
            for length, height in zip(("10m", "1h", "2d"), heights, strict=True):
                self.assertAlmostEqual(height / means[f"{name}, faults.site.for={length}"], 1)

    def test_names_stay_text(self):
        self.show(database)
        for name in (CRASH, UNCLEAN, "a.b<c", "<i>real</i>"):
            self.assertIn(name, self.text())
        self.assertEqual(self.evaluate("document.querySelectorAll('img, i').length"), 0)

    def test_pointing_at_a_policy_gives_its_figures(self):
        self.show(database)
        x, y = self.evaluate("""(() => {
            window.chart = Object.values(Chart.instances).find((one) => one.placedLabels);
            const point = chart.getDatasetMeta(0).data[1];
            chart.canvas.scrollIntoView();
            const box = chart.canvas.getBoundingClientRect();
            return [box.x + point.x, box.y + point.y]; })()""")
        actions = ActionBuilder(self.browser)
        actions.pointer_action.move_to_location(round(x), round(y))
        actions.perform()
        lines = self.evaluate("""new Promise(function wait(done) {
            const body = chart.tooltip.body;
            body ? done(body[0].lines) : requestAnimationFrame(() => wait(done)); })""")
        self.assertEqual(lines[0], UNCLEAN)
        self.assertIn(
            " ".join(lines[2].split(": ")[1].split()), " ".join(faultline("compare", database).stdout.split())
        )

    def test_the_worst_trial_is_replayed_if_its_events_were_not_kept(self):
        def worst_incidents(source):
            self.show(source)
            return self.evaluate("document.querySelector('#incidents').innerHTML")

        self.assertEqual(worst_incidents(run("lean.db", "--record", "totals")), worst_incidents(database))

    def test_its_scenario_and_commands_give_the_same_page(self):
        source = run("changed.db", "--trials", "20", "--seed", "7", "--set", "min.insync.replicas=2")
        self.show(source, "--require", "a.b<c.unwritable<50%")
        opening = self.text("#decision")
        (folder / "scenario.yaml").write_text(self.evaluate("document.querySelector('#scenario').textContent"))
        commands = self.evaluate("document.querySelectorAll('#reproduce pre')[1].textContent")
        environment = {**os.environ, "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
        subprocess.run(["sh", "-ec", commands], cwd=folder, env=environment, check=True, capture_output=True)
        self.assertEqual(rows(folder / "again.db"), rows(source))
        browser.visit(self.browser, folder / "again.html", 1040)
        self.assertEqual(self.text("#decision"), opening)

    def test_a_script_a_sweep_a_quiet_run_and_weighted_trials(self):
        self.assertIn("timeline", self.show(run("script.db", scenario=HERE / "../scenarios/unclean-election.yaml")))
        sweep = folder / "sweep.yaml"
        sweep.write_text(
            (HERE / "awkward.yaml").read_text() + "sweep: {replication.factor: [1, 2, 3], acks: [1, all]}\n"
        )
        self.show(run("sweep.db", "--plain", "--trials", "20", scenario=sweep), width=360)
        self.assertIn("#12", self.text("#figures"))
        self.show(run("quiet.db", "--trials", "2", "--plain", "--set", "duration=1s"))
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
