"""advise, as users run it. planted.py has the long form of the first test."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from planted import LONG_OUTAGES, PROGRAM, answer, faultline, flawed, missed, share_a_rack, sound

FAULTS = [
    {"name": "crash", "kind": "crash", "broker": "each", "mtbf": "1y", "for": "10m"},
    {"name": "site", "kind": "power_loss", "node": "all", "mtbf": "10y", "for": "30m"}
    | {"spread": {"uniform": ["0s", "10m"]}, "stagger": {"uniform": ["0s", "30m"]}},
]
QUICK = ("--effort", "0.3")


def topic(name, replicas=3, **config):
    settings = {key.replace("_", "."): value for key, value in config.items()}
    return {"name": name, "partitions": 3, "replication.factor": replicas, "rate": "300/s", "config": settings}


def cluster(*topics, **more):
    config = {"min.insync.replicas": 2}
    return {"cluster": {"brokers": 3, "racks": 3}, "config": config, "topics": topics, "faults": FAULTS} | more


def advised(advice):
    return {change["remedy"]: change["topics"] for change in advice["changes"]}


class Advice(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_planted_flaws_are_remedied(self):
        scenario, wanted = flawed(0)
        del scenario["profile"]
        scenario["faults"] = [FAULTS[0], {"kind": "power_loss", "rack": "each", "mtbf": "5y", "for": "1h"}]
        advice = answer(scenario, "advise", *QUICK)
        self.assertEqual(missed(advice["changes"], wanted), [])
        removed = [change["risk_removed"]["mean"] for change in advice["changes"]]
        self.assertEqual(removed, sorted(removed, reverse=True))
        added = next(change for change in advice["changes"] if change["remedy"] == "add-replicas")
        bytes_a_day = int(scenario["topics"][0]["rate"].removesuffix("/s")) * 1000 * 86400
        self.assertAlmostEqual(added["storage_bytes"] / bytes_a_day, 2)

    def test_balancing_does_not_hide_the_need_to_spread(self):
        scenario = sound(8) | {"faults": [{"kind": "power_loss", "rack": "each", "mtbf": "5y", "for": "1h"}]}
        del scenario["profile"]
        share_a_rack(scenario, scenario["topics"][0])
        scenario["topics"][0]["rate"] = "9000/s"
        self.assertEqual(advised(answer(scenario, "advise", *QUICK)).get("spread-racks"), ["t0"])

    def test_long_outages_call_for_a_fourth_replica_and_then_for_min_isr(self):
        scenario, wanted = flawed(6)
        advice = answer(scenario, "advise")
        self.assertEqual(missed(advice["changes"], [*wanted, ("fourth-replica", "t0")]), [])
        self.assertGreater(min(change["risk_removed"]["mean"] for change in advice["changes"]), 0)
        # Plain trials give 36 minutes a year, most of them from three stops at once.
        self.assertGreater(advice["after"]["unwritable"]["high"] * 525_600, 25)

    def test_with_no_fourth_broker_min_isr_is_then_a_trade_off(self):
        advice = answer(cluster(topic("a", min_insync_replicas=1), faults=LONG_OUTAGES), "advise", *QUICK)
        self.assertEqual(advised(advice), {})
        offer = next(each for each in advice["trade_offs"] if each["remedy"] == "raise-min-isr")
        self.assertEqual((offer["unwritable"]["finding"], offer["p_loss"]["finding"]), ("higher", "lower"))

    def test_it_opens_with_the_gain_and_names_the_topics(self):
        scenario = cluster(topic("lone", 1), topic("sound"), faults=FAULTS[:1])
        said = " ".join(faultline(scenario, "advise", *QUICK).stdout.split())
        self.assertRegex(
            said, r"^Make 1 change. In a year, that cuts unavailability from [^.]*\.\d+ min to .*\(lone; class A\)"
        )

    def test_few_episodes_are_owned_up_to(self):
        scenario = cluster(topic("a") | {"partitions": 1500}, faults=FAULTS[:1])
        self.assertRegex(faultline(scenario, "advise", "--effort", "0.1").stdout, "(?s)too few episodes.*Few episodes")
        self.assertIn("Few episodes", faultline(scenario, "sensitivity", "--effort", "0.1").stdout)
        self.assertNotIn("Few episodes", faultline(cluster(topic("a"), faults=FAULTS[:1]), "advise").stdout)

    def test_a_sound_cluster_changes_nothing(self):
        scenario = sound(1) | {"faults": FAULTS}
        del scenario["profile"]
        self.assertTrue(faultline(scenario, "advise", "--effort", "0.1").stdout.startswith("Change nothing."))

    def test_a_flaw_that_no_fault_reaches_is_left(self):
        scenario = cluster(topic("a", min_insync_replicas=1), faults=FAULTS[:1])
        self.assertEqual(advised(answer(scenario, "advise", *QUICK)), {})

    def test_unclean_election_follows_the_price_and_spares_state(self):
        topics = topic("pay"), topic("logs"), topic("__consumer_offsets"), topic("table", cleanup_policy="compact")
        scenario = cluster(*topics, groups={"cheap": ["logs", "__*", "table"]})
        advice = answer(scenario, "advise", "--minute-cost", "cheap=10M")
        self.assertEqual(advised(advice), {"allow-unclean": ["logs"]})
        even = next(each["break_even"] for each in advice["classes"] if each["topics"] == ["logs"])
        self.assertEqual(advised(answer(scenario, "advise", "--minute-cost", f"cheap={even / 3}", *QUICK)), {})

    def test_requirements_get_only_what_they_need(self):
        scenario = cluster(topic("a", 1), topic("b", 1), groups={"needed": ["a"]})
        advice = answer(scenario, "advise", "--require", "needed.unwritable<12m/y", *QUICK)
        self.assertEqual((advice["requirements"], advised(advice)), ("met", {"add-replicas": ["a"]}))
        self.assertEqual(advised(answer(scenario, "advise", "--require", "unwritable<1%", *QUICK)), {})
        faultline(scenario, "advise", "--require", "unwritable<1s/y", "-o", f"{self.folder}/no", *QUICK, status=3)
        self.assertFalse((self.folder / "no").exists())

    def test_no_replica_goes_to_a_disk_that_lacks_room(self):
        scenario = cluster(topic("a", 1, min_insync_replicas=1, retention_bytes=10**10), faults=FAULTS[:1])
        self.assertIn("add-replicas", advised(answer(scenario, "advise", "--set", "cluster.disk=50GB", *QUICK)))
        said = faultline(scenario, "advise", "--set", "cluster.disk=20GB", *QUICK).stdout
        self.assertRegex(said, r"(?s)^Change nothing.*as far as cluster.disk")

    def test_it_says_when_only_plain_trials_were_played(self):
        scenario = cluster(topic("a", retention_ms=-1), faults=FAULTS[:1])
        for command in ("advise", "sensitivity"):
            said = " ".join(faultline(scenario, command, "--set", "cluster.disk=20TB", *QUICK).stdout.split())
            self.assertRegex(said, "No episodes were steered, since .* disks can fill.*Logs can outgrow cluster.disk")
            self.assertRegex(said, r"none seen .*\(under 11.6%\)")  # 1 - 0.025 ** (1 / 30)

    def test_combined_voters_are_moved_apart(self):
        racks = {"kind": "power_loss", "rack": "each", "mtbf": "5y", "for": "1h"}
        scenario = cluster(topic("a"), faults=[racks])
        scenario["cluster"] = {"brokers": 6, "racks": 3, "controllers": {"ids": [1, 4, 2]}}
        self.assertIn("controllers", advised(answer(scenario, "advise", "-o", str(self.folder), *QUICK)))
        check = [PROGRAM, "check", self.folder / "after.yaml", "--fail-on", "fragile-quorum"]
        self.assertEqual(subprocess.run(check, capture_output=True).returncode, 0)

    def test_answers_repeat_on_any_number_of_threads(self):
        scenario = cluster(topic("a", 2))
        one, three = (answer(scenario, "advise", "--effort", "0.1", "--jobs", jobs) for jobs in "13")
        self.assertEqual(one, three)

    def calls(self, action):
        """Runs the script against tools that only note how they were called."""
        log = self.folder / "calls"
        log.write_text("")
        for name in ("topics", "configs", "reassign-partitions", "leader-election"):
            tool = self.folder / f"kafka-{name}"
            tool.write_text(f'#!/bin/sh\nprintf "%s|" {name} "$@" >>calls\necho >>calls\n')
            tool.chmod(0o755)
        path = {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        subprocess.run(
            ["sh", "commands.sh", action, "none"], cwd=self.folder, env=path, check=True, capture_output=True
        )
        lines = log.read_text().splitlines()
        return [
            line.split("|")[-2] if "--alter" in line else "move"
            for line in lines
            if "--alter" in line or "--execute" in line
        ], lines

    def test_the_folder_is_in_a_safe_order_and_names_stay_text(self):
        odd = 'a\'; touch made; echo "$(touch made)"'
        topics = topic(odd, 1, min_insync_replicas=1, acks=1), topic("tight", min_insync_replicas=3)
        scenario = cluster(*topics, policies={"today": {"retention.ms": 3600000}})
        faultline(scenario, "advise", "-o", str(self.folder), *QUICK)
        steps, lines = self.calls("apply")
        self.assertEqual(steps, ["min.insync.replicas=2", "move", "min.insync.replicas=2"])
        self.assertIn(f"|--entity-name={odd}|", lines[-1])
        self.assertEqual(self.calls("undo")[0], ["min.insync.replicas=1", "move", "min.insync.replicas=3"])
        self.assertFalse((self.folder / "made").exists())
        for name, count in (("reassignment", 3), ("rollback", 1)):
            plan = json.loads((self.folder / f"{name}.json").read_text())["partitions"]
            self.assertEqual([(move["topic"], len(move["replicas"])) for move in plan], [(odd, count)] * 3)
        again = subprocess.run(
            [PROGRAM, "advise", self.folder / "after.yaml", "--effort", "0.1"], capture_output=True, text=True
        )
        self.assertRegex(again.stdout, r"(?s)^Change nothing.*RF 3, min ISR 2, acks=all +6 ")
        self.assertIn("--force", faultline(scenario, "advise", "-o", str(self.folder), status=2).stderr)

    def test_guesses_do_no_harm_on_the_real_cluster(self):
        rows = (("own", "min.insync.replicas=1", "1"), ("plain", "", "1"), ("wide", "", "1,2,3,4"))
        described = "".join(
            f"Topic: {name} PartitionCount: 1 ReplicationFactor: {len(ids.split(','))} Configs: {configs}\n"
            f"  Topic: {name} Partition: 0 Leader: 1 Replicas: {ids} Isr: {ids.removesuffix(',4')}\n"
            for name, configs, ids in rows
        )
        (self.folder / "topics.txt").write_text(described)
        for command in ("import topics.txt -o s.yaml", "advise s.yaml -o . --effort 0.1"):
            done = subprocess.run([PROGRAM, *command.split()], cwd=self.folder, capture_output=True, text=True)
        self.assertIn("the racks are a guess", done.stderr)
        self.assertNotIn("start=imported", done.stderr)
        undone = "\n".join(self.calls("undo")[1])
        self.assertIn("=own|--add-config|min.insync.replicas=1|", undone)
        self.assertIn("=plain|--delete-config|min.insync.replicas|", undone)
        self.assertNotIn("=plain|--add-config|min.insync.replicas=1|", undone)

    def test_a_run_of_after_yaml_compares_with_one_of_today(self):
        scenario = cluster(topic("a", 1), faults=FAULTS[:1], policies={"today": None, "fast": {"acks": 1}}, trials=30)
        faultline(scenario, "advise", "-o", str(self.folder), "--effort", "0.1")
        faultline(scenario, "run", "-o", str(self.folder / "before.db"), "--plain")
        for command in ("run after.yaml -o after.db --plain", "compare before.db after.db"):
            done = subprocess.run([PROGRAM, *command.split()], cwd=self.folder, capture_output=True, text=True)
        self.assertIn("better  time unavailable", done.stdout)

    def test_refusals(self):
        self.assertIn("--profile", faultline(cluster(topic("a"), faults=[]), "advise", status=2).stderr)
        for options in (("--minute-cost", "none=1"), ("--minute-cost", "$5"), ("--effort", "0"), ("--require", "lost")):
            self.assertIn(options[0], faultline(cluster(topic("a")), "advise", *options, status=2).stderr)

    def test_the_report_shows_both(self):
        (self.folder / "s.yaml").write_text(json.dumps(cluster(topic("<b>", 1), faults=FAULTS[:1], trials=5)))
        for command in ("run s.yaml -o s.db --plain", "report s.db --advise --effort 0.1 --jobs 1"):
            subprocess.run([PROGRAM, *command.split()], cwd=self.folder, check=True, capture_output=True)
        page = (self.folder / "s.html").read_text()
        self.assertRegex(page, r"They come from \d{3} episodes")
        self.assertRegex(
            page,
            "(?s)class='decision'>Make 1 change.*Keep 3 replicas.*#advice.*#hinges.*"
            "What to change.*Keep 3 replicas.*&lt;b&gt;.*hinges on.*faults.crash.for",
        )


if __name__ == "__main__":
    unittest.main()
