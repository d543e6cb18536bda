"""Writes a large invented cluster in the formats that Kafka's tools print, to time import and check."""

import json
import random
import sys
from pathlib import Path

BROKERS = 300
RACKS = 3
DOWN = 7  # in the same rack as broker 1


def write_cluster(folder: Path, partitions: int) -> None:
    """Three replicas, one in each rack; topics of 1 to 100 partitions; one broker down."""
    dice = random.Random(partitions)
    topics: dict[str, list[list[int]]] = {}
    while partitions:
        count = min(partitions, dice.choice([1, 3, 6, 12, 24, 100]))
        partitions -= count
        topics[f"team-{len(topics) % 50}.events-{len(topics)}"] = [
            [1 + rack + RACKS * dice.randrange(BROKERS // RACKS) for rack in dice.sample(range(RACKS), RACKS)]
            for _ in range(count)
        ]

    def joined(ids: list[int]) -> str:
        return ",".join(map(str, ids))

    held: dict[int, list[str]] = {broker: [] for broker in range(1, BROKERS + 1)}
    kcat, plan = [], []
    with (folder / "describe.txt").open("w") as describe:
        for name, assignment in topics.items():
            describe.write(
                f"Topic: {name}\tTopicId: 0kTIZColRJG3TRkC_DRWVw\tPartitionCount: {len(assignment)}\t"
                "ReplicationFactor: 3\tConfigs: min.insync.replicas=2,segment.bytes=1073741824\n"
            )
            rows = []
            for number, replicas in enumerate(assignment):
                isr = [broker for broker in replicas if broker != DOWN]
                describe.write(
                    f"\tTopic: {name}\tPartition: {number}\tLeader: {isr[0]}\tReplicas: {joined(replicas)}\t"
                    f"Isr: {joined(isr)}\tElr: \tLastKnownElr: \n"
                )
                lists = {"replicas": [{"id": broker} for broker in replicas], "isrs": [{"id": one} for one in isr]}
                rows.append({"partition": number, "leader": isr[0], **lists})
                plan.append(json.dumps({"topic": name, "partition": number, "replicas": replicas[::-1]}))
                size = dice.randrange(10**9)
                replica = f'{{"partition":"{name}-{number}","size":{size},"offsetLag":0,"isFuture":false}}'
                for broker in isr:
                    held[broker].append(replica)
            kcat.append(json.dumps({"topic": name, "partitions": rows}, separators=(",", ":")))

    live = [broker for broker in held if broker != DOWN]
    for half in (0, 1):  # in one file, two million partitions would pass the limit on size
        dirs = (f'{{"broker":{one},"logDirs":[{{"partitions":[{",".join(held[one])}]}}]}}' for one in live[half::2])
        (folder / f"log-dirs-{half}.txt").write_text(f'{{"brokers":[{",".join(dirs)}],"version":1}}\n')
    listed = json.dumps([{"id": broker} for broker in live])
    (folder / "kcat.json").write_text(f'{{"brokers":{listed},"topics":[{",".join(kcat)}]}}')
    (folder / "plan.json").write_text(f'{{"version":1,"partitions":[{",".join(plan)}]}}\n')
    (folder / "brokers.txt").write_text(
        "".join(f"b{broker}:9092 (id: {broker} rack: rack-{broker % RACKS}) -> (\n" for broker in held)
    )


if __name__ == "__main__":
    write_cluster(Path(sys.argv[1]), int(sys.argv[2]))
