"""check --plan works out from a move's limits what a run finds by playing it. The two must agree."""

import json
import os
import random
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

PROGRAM = os.environ["FAULTLINE_PROGRAM"]


def write_uneven_move(folder: Path, dice: random.Random, throttle: str) -> None:
    brokers, factor = range(1, dice.randint(5, 10)), dice.randint(1, 3)
    old, new = ({broker: dice.random() ** 2 + 0.02 for broker in brokers} for _ in range(2))

    def ranked(appeal: dict[int, float]) -> list[int]:
        return sorted(brokers, key=lambda broker: dice.expovariate(appeal[broker]))

    assignment = [ranked(old)[:factor] for _ in range(dice.randint(3, 30))]
    moves = []
    for partition, replicas in enumerate(assignment):
        wanted = list(replicas)
        wanted[dice.randrange(factor)] = next(broker for broker in ranked(new) if broker not in replicas)
        moves.append({"topic": "t", "partition": partition, "replicas": wanted})
    sizes = [f"{dice.randint(1, 20)}GB" for _ in assignment]
    scenario = {
        "cluster": {"brokers": len(brokers)},
        "config": {"retention.ms": -1},
        "topics": [{"name": "t", "assignment": assignment, "sizes": sizes, "rate": f"{dice.choice([1, 500, 2000])}/s"}],
        "faults": [{"kind": "reassign", "plan": "plan.json", "at": "0s", "throttle": throttle}],
        "duration": "9d",
    }
    (folder / "plan.json").write_text(json.dumps({"version": 1, "partitions": moves}))
    (folder / "s.yaml").write_text(json.dumps(scenario))


class PlanTime(unittest.TestCase):
    def test_a_run_takes_within_a_tenth_of_the_time_that_check_gives(self) -> None:
        for seed in range(30):
            throttle = ("20MB/s", "50MB/s", "1GB/s")[seed % 3]
            with self.subTest(seed=seed), tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                write_uneven_move(folder, random.Random(seed), throttle)
                subprocess.run([PROGRAM, "run", "s.yaml", "-o", "s.db"], cwd=folder, capture_output=True, check=True)
                with closing(sqlite3.connect(folder / "s.db")) as database:
                    (played,) = database.execute("SELECT max(time_s) FROM events WHERE reason = 'caught_up'").fetchone()
                command = [PROGRAM, "check", "s.yaml", "--plan", "plan.json", "--throttle", throttle, "--format=json"]
                answer = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)
                self.assertAlmostEqual(played / max(move["time_s"] for move in answer["moves"]), 1, delta=0.1)


if __name__ == "__main__":
    unittest.main()
