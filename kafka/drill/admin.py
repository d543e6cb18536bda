"""What an operator asks of the running cluster, through Kafka's admin client."""

import asyncio
from typing import Any

from .cluster import Cluster, until
from .simulator import Topic
from .story import TOPIC_SETTINGS, Fault, kafka_settings, listed, matching
from .units import byte_count, seconds


class Admin:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster

    async def states(self, topics: list[Topic]) -> list[tuple[Topic, dict[str, Any]]]:
        """Each partition's leader, replicas and ISR."""
        return [
            (topic, state) for topic in topics for state in await self.cluster.client.call("describe", topic=topic.name)
        ]

    async def until_safe_to_stop(self, brokers: set[int], topics: list[Topic]) -> None:
        """As Strimzi's roller does, it passes over a partition that has no replica to spare at the best of times."""

        async def safe() -> bool:
            return not any(
                brokers & set(state["isr"])
                and len(set(state["isr"]) - brokers) < topic.min_isr < len(state["replicas"])
                for topic, state in await self.states(topics)
            )

        await until(safe, f"brokers {brokers} to be safe to stop", patience_s=None)

    async def until_in_sync(self, brokers: set[int], topics: list[Topic]) -> None:
        async def in_sync() -> bool:
            return brokers <= set(await self.cluster.client.call("brokers")) and all(
                brokers & set(state["replicas"]) <= set(state["isr"]) for _, state in await self.states(topics)
            )

        await until(in_sync, f"brokers {brokers} to be back in sync", patience_s=None)

    async def reassign(self, fault: Fault) -> None:
        if "throttle" in fault:
            await self._throttle(fault["assignment"], byte_count(fault["throttle"]))
        moves = [_partition(name) | {"replicas": replicas} for name, replicas in fault["assignment"].items()]
        await self.cluster.client.call("reassign", moves=moves)

    async def replace(self, old: int, new: int, fault: Fault) -> None:
        """Moves each of a dead broker's replicas to the new one, once that serves."""

        async def serving() -> bool:
            return new in await self.cluster.client.call("brokers")

        await until(serving, f"broker {new} to serve", patience_s=None)
        await asyncio.sleep(seconds(fault.get("delay", "0s")))
        assignment = {
            f"{topic.name}/{number}": [new if each == old else each for each in state["replicas"]]
            for topic in self.cluster.story.layout.topics
            for number, (_, state) in enumerate(await self.states([topic]))
            if old in state["replicas"]
        }
        await self.reassign(fault | {"assignment": assignment})

    async def _throttle(self, assignment: dict[str, list[int]], rate: float) -> None:
        """As kafka-reassign-partitions does: the old replicas as leaders, and the new ones as followers."""
        client, sides = self.cluster.client, ("leader", "follower")
        for topic in {name.split("/")[0] for name in assignment}:
            throttled: dict[str, list[str]] = {side: [] for side in sides}
            for number, state in enumerate(await client.call("describe", topic=topic)):
                if wanted := assignment.get(f"{topic}/{number}"):
                    throttled["leader"] += [f"{number}:{broker}" for broker in state["replicas"]]
                    throttled["follower"] += [
                        f"{number}:{broker}" for broker in wanted if broker not in state["replicas"]
                    ]
            settings = {f"{side}.replication.throttled.replicas": ",".join(throttled[side]) for side in sides}
            await client.call("set", topic=topic, settings=settings)
        settings = {f"{side}.replication.throttled.rate": str(round(rate)) for side in sides}
        await asyncio.gather(
            *(client.call("set", broker=each, settings=settings) for each in await client.call("brokers"))
        )

    async def cancel_reassignment(self, fault: Fault) -> None:
        await self.cluster.client.call("reassign", moves=[each | {"replicas": []} for each in self._named(fault)])

    async def elect(self, fault: Fault) -> None:
        await self.cluster.client.call(
            "elect", type=fault.get("type", "preferred").upper(), partitions=self._named(fault)
        )

    async def configure(self, fault: Fault) -> None:
        settings = kafka_settings(fault["config"], TOPIC_SETTINGS)
        for topic in matching(self.cluster.story.layout.topics, fault.get("topics", "*")):
            await self.cluster.client.call("set", topic=topic.name, settings=settings)

    def _named(self, fault: Fault) -> list[dict[str, object]]:
        topics = matching(self.cluster.story.layout.topics, fault.get("topics", [] if "partitions" in fault else "*"))
        names = [name for topic in topics for name in topic.partition_names()] + listed(fault.get("partitions", []))
        return list(map(_partition, names))


def _partition(name: str) -> dict[str, object]:
    topic, number = name.split("/")
    return {"topic": topic, "partition": int(number)}
