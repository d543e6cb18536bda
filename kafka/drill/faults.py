"""Does to real processes, disks and links what a scenario's faults say."""

import asyncio
import os
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

from . import DrillError
from .admin import Admin
from .client import Refused
from .cluster import BROKER_PORT, CONTROLLER_PORT, Cluster, until_serving
from .network import Link
from .server import Server
from .story import TOPIC_SETTINGS, Fault, Story, listed, matching
from .units import byte_count, seconds, share

REQUEST_TIME_S = 0.5
TARGET_KEYS = {"broker", "rack", "controller", "node", "leader_of"}
COMMON_KEYS = {"name", "kind", "at", "for"} | TARGET_KEYS
OWN_KEYS = {
    "stop": set(),
    "crash": set(),
    "power_loss": set(),
    "disk_loss": {"new_id", "delay", "throttle"},
    "dir_failure": {"dir"},
    "slow": {"speed", "leading"},
    "pause": set(),
    "isolate": {"from"},
    "rolling_restart": {"batches", "gate", "ignore_topics"},
    "cancel_reassignment": {"topics", "partitions"},
    "reassign": {"assignment", "throttle"},
    "elect": {"type", "topics", "partitions"},
    "set": {"config", "topics"},
}


def check_playable(story: Story) -> None:
    """Refuses, before any server starts, what the harness would not reproduce."""
    for fault in story.faults:
        kind = fault["kind"]
        if kind not in OWN_KEYS:
            raise DrillError(f"a drill cannot stage {kind}; it can stage {', '.join(OWN_KEYS)}")
        for key in fault.keys() - COMMON_KEYS - OWN_KEYS[kind]:
            raise DrillError(f"a drill plays scripted faults only, and cannot follow '{key}' in {kind}")
        if any(fault.get(key) in ("each", "random") for key in TARGET_KEYS):
            raise DrillError(f"a drill needs the target of {kind} by id or name")
        for name in fault.get("config", {}).keys() - TOPIC_SETTINGS:
            raise DrillError(f"a drill can set only a topic's settings while it runs, and not {name}")
        seconds(fault.get("at", "no at"))
        seconds(fault.get("for", "0s"))
        leaders = {replicas[0] for topic in story.layout.topics for replicas in topic.assignment}
        leads_nothing = isinstance(fault.get("broker"), int) and fault["broker"] not in leaders
        if kind == "slow" and fault.get("leading", True) and not leads_nothing:
            raise DrillError(
                "a drill cannot slow a leader; write 'leading: false', or name a broker that leads nothing"
            )
        if isinstance(fault.get("from"), dict) and "zone" in fault["from"]:
            raise DrillError("a drill needs the other side of a cut by id or by rack")
        if "throttle" in fault:
            byte_count(fault["throttle"])
        if kind == "dir_failure" and not isinstance(fault.get("dir"), int):
            raise DrillError("a drill needs the number of the dir that fails")


class Director:
    """Plays the faults on a clock that starts at `start`, in seconds since the epoch."""

    def __init__(self, cluster: Cluster, start: float) -> None:
        self.cluster = cluster
        self.start = start
        self.admin = Admin(cluster)
        self._requests: dict[asyncio.Future[None], float] = {}  # each with when it was made

    async def play(self, fault: Fault) -> None:
        kind, at = fault["kind"], seconds(fault["at"])
        if kind == "power_loss":
            flushed = await self._watch_writeback(at)
        await self.reach(at)
        actions: dict[str, Callable[[Fault], Awaitable[None]]] = {
            "rolling_restart": self._rolling_restart,
            "reassign": self.admin.reassign,
            "cancel_reassignment": self.admin.cancel_reassignment,
            "elect": self.admin.elect,
            "set": self.admin.configure,
        }
        if kind in actions:
            action = asyncio.ensure_future(actions[kind](fault))
            if kind != "rolling_restart":
                self._requests[action] = at
            try:
                await action
            except Refused as refusal:
                print(f"drill: Kafka refused the action at {fault['at']}: {refusal}", file=sys.stderr)
            return
        await self._let_requests_through(at)
        end = at + seconds(fault["for"])
        strikes: dict[str, Callable[[Server], Awaitable[None]]] = {
            "stop": lambda server: self._take_down(server, signal.SIGTERM, end),
            "crash": lambda server: self._take_down(server, signal.SIGKILL, end),
            "disk_loss": lambda server: self._lose_disk(server, fault, end),
            "power_loss": lambda server: self._lose_power(server, flushed[server], end),
            "dir_failure": lambda server: self._fail_log_dir(server, fault["dir"], end),
            "slow": lambda server: self._slow_down(server, share(fault.get("speed", "50%")), end),
            "pause": lambda server: self._pause(server, end),
            "isolate": lambda server: self._isolate(server, fault, end),
        }
        targets = await self._targets(fault)
        for server in targets:
            server.history.append((time.time(), kind))
        await asyncio.gather(*map(strikes[kind], targets))

    async def _let_requests_through(self, at: float) -> None:
        """In the simulator an operator's request takes no time, so it comes before a stop at the same moment."""
        await asyncio.sleep(0.005)
        if pending := [request for request, made in self._requests.items() if made == at]:
            await asyncio.wait(pending, timeout=REQUEST_TIME_S)

    async def reach(self, story_time: float) -> None:
        await asyncio.sleep(story_time + self.start - time.time())

    async def _targets(self, fault: Fault) -> list[Server]:
        """A broker that has been replaced stands for its replacement."""
        twins = self.cluster.story.layout.twins
        ids = [twins.get(each.node.id) if each.absent else each.node.id for each in await self._named(fault)]
        present = {each.node.id: each for each in self.cluster.servers if not each.absent}
        return [present[each] for each in dict.fromkeys(ids) if each in present]

    async def _named(self, fault: Fault) -> list[Server]:
        cluster = self.cluster
        by_id = {server.node.id: server for server in cluster.servers}
        if "rack" in fault:
            racks = listed(fault["rack"])
            return [each for each in cluster.servers if racks == ["all"] or each.node.rack in racks]
        if "leader_of" in fault:
            topic, partition = fault["leader_of"].split("/")
            leader = (await cluster.client.call("describe", topic=topic))[int(partition)]["leader"]
            return [by_id[leader]] if leader in by_id else []
        if fault.get("controller") == "active":
            return [by_id[await cluster.active_controller()]]
        if "controller" in fault:
            by_id = dict(enumerate(cluster.voters, 1)) | {voter.node.id: voter for voter in cluster.voters}
            named, everyone = fault["controller"], cluster.voters
        elif "node" in fault:
            named, everyone = fault["node"], cluster.servers
        else:
            named, everyone = fault.get("broker", "all"), cluster.brokers
        return everyone if named == "all" else [by_id[each] for each in listed(named)]

    async def _take_down(self, server: Server, how: signal.Signals, end: float) -> None:
        with server.held_down():
            await server.end(how)
            await self.reach(end)

    async def _lose_disk(self, server: Server, fault: Fault, end: float) -> None:
        twin = self.cluster.story.layout.twins.get(server.node.id) if fault.get("new_id") else None
        with server.held_down():
            await server.end(signal.SIGKILL)
            server.replace_disk()
            await self.reach(end)
            server.set_absent(twin is not None)
        if twin is not None:
            next(each for each in self.cluster.brokers if each.node.id == twin).set_absent(False)
            await self.admin.replace(server.node.id, twin, fault)

    async def _fail_log_dir(self, server: Server, number: int, end: float) -> None:
        with server.held_down():
            with server.full(number):
                await self.reach(end)
            await server.end(signal.SIGTERM)  # Only a restart brings a directory back.

    async def _watch_writeback(self, at: float) -> dict[Server, dict[Path, int]]:
        """How much of each segment is on disk by `at`: the least it has held over the last `writeback`, or all that
        it held at a clean exit since."""
        await self.reach(at - self.cluster.story.writeback)
        flushed = {server: server.segment_sizes() for server in self.cluster.servers}
        while (checked := time.time()) < self.start + at - 0.1:
            await asyncio.sleep(0.05)
            for server, before in flushed.items():
                sizes = server.segment_sizes()
                if server.last_clean_exit < checked:
                    sizes = {segment: min(size, before.get(segment, 0)) for segment, size in sizes.items()}
                flushed[server] = sizes
        return flushed

    async def _lose_power(self, server: Server, flushed: dict[Path, int], end: float) -> None:
        # The links go first: a host without power does not close its connections.
        links = [Link(server.host, host) for host in self.cluster.network.hosts if host != server.host]
        with server.held_down(), self.cluster.network.cut(links):
            await server.end(signal.SIGKILL)
            for segment, size in server.segment_sizes().items():
                os.truncate(segment, min(size, flushed.get(segment, 0)))
            await self.reach(end)

    async def _slow_down(self, server: Server, speed: float, end: float) -> None:
        """Narrows the link on which it fetches. Nothing slows its disk, so this stands only for a follower."""
        followed = sum(
            topic.record_size / topic.interval
            for topic in self.cluster.story.written_topics()
            for replicas in topic.assignment
            if server.node.id in replicas[1:]
        )
        with self.cluster.network.narrowed(server.host, BROKER_PORT, speed * followed):
            await self.reach(end)

    async def _pause(self, server: Server, end: float) -> None:
        with server.paused():
            await self.reach(end)

    async def _isolate(self, server: Server, fault: Fault, end: float) -> None:
        sides = fault.get("from", ["brokers", "controllers", "clients"])
        if isinstance(sides, dict):
            peers = [peer for key, names in sides.items() for peer in await self._named({key: names})]
            links = [Link(server.host, peer.host) for peer in peers if peer is not server]
        else:
            links = list(self._links(server, listed(sides)))
        inside = {each.host for each in self.cluster.servers if "rack" in fault and each.node.rack == server.node.rack}
        with self.cluster.network.cut(link for link in links if link.other not in inside):
            await self.reach(end)

    def _links(self, server: Server, sides: list[str]) -> Iterator[Link]:
        if "clients" in sides:
            yield Link(server.host, self.cluster.client_host)
        for peer in self.cluster.servers:
            if peer is server:
                continue
            if "brokers" in sides and peer.node.broker:
                yield Link(server.host, peer.host, BROKER_PORT if peer.node.voter else None)
            if "controllers" in sides and peer.node.voter:
                yield Link(server.host, peer.host, CONTROLLER_PORT if peer.node.broker else None)

    async def _rolling_restart(self, fault: Fault) -> None:
        layout = self.cluster.story.layout
        ignored = matching(layout.topics, fault.get("ignore_topics", []))
        topics = [topic for topic in layout.topics if topic not in ignored]
        batches = [await self._targets({"broker": batch}) for batch in fault.get("batches", [])]
        for batch in batches or [[server] for server in await self._targets(fault)]:
            ids = {server.node.id for server in batch}
            if fault.get("gate") == "min_isr":
                await self.admin.until_safe_to_stop(ids, topics)
            end = time.time() - self.start + seconds(fault.get("for", "0s"))
            for server in batch:
                server.history.append((time.time(), "stop"))
            await asyncio.gather(*(self._take_down(server, signal.SIGTERM, end) for server in batch))
            await until_serving(batch)
            await self.admin.until_in_sync(ids, topics)
