"""Configures and starts a story's cluster: servers and topics."""

import asyncio
import json
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import cycle
from pathlib import Path

from . import DrillError
from .client import Client, Refused
from .network import Network
from .release import Release, run
from .sandbox import mount_memory
from .server import Server, kafka_uuid
from .simulator import INTERNAL_TOPICS
from .story import ELR_FEATURE, SERVER_SETTINGS, Settings, Story, only

BROKER_PORT = 9092
CONTROLLER_PORT = 9093

# Fewer threads and smaller buffers than Kafka's defaults. None of these bears on replication.
SMALL_SERVER = {
    "num.network.threads": "1",
    "num.io.threads": "2",
    "background.threads": "2",
    "log.cleaner.dedupe.buffer.size": "2097152",
    "log.index.size.max.bytes": "65536",
    "auto.create.topics.enable": "false",
    "group.coordinator.threads": "1",
}


async def until(condition: Callable[[], Awaitable[bool]], what: str, patience_s: int | None = 180) -> None:
    try:
        async with asyncio.timeout(patience_s):
            while True:
                with suppress(Refused):
                    if await condition():
                        return
                await asyncio.sleep(0.2)
    except TimeoutError:
        raise DrillError(f"gave up waiting for {what} after {patience_s} s") from None


async def until_serving(servers: list[Server]) -> None:
    """The cluster's metadata cannot tell: it may still list a broker's last process as alive and in sync."""

    async def all_serving() -> bool:
        return all(server.is_serving() for server in servers)

    await until(all_serving, "the brokers to serve", patience_s=None)


def write_properties(path: Path, settings: Settings) -> None:
    path.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))


class Cluster:
    client: Client

    def __init__(self, story: Story, release: Release, directory: Path) -> None:
        self.story = story
        self.release = release
        self.directory = directory
        self.ledger = directory / "ledger"
        mount_memory(Path("/run"))
        mount_memory(directory / "disks")
        self.network = Network(directory)
        self.servers: list[Server] = []
        for node in story.layout.nodes:
            host = self.network.add_host(f"{'broker' if node.broker else 'controller'}-{node.id}")
            self.servers.append(Server(node, host, directory, story.machine))
        self.brokers = [server for server in self.servers if server.node.broker]
        self.voters = [server for server in self.servers if server.node.voter]
        self.client_host = self.network.add_host("client")
        self.bootstrap = ",".join(f"{broker.host.address}:{BROKER_PORT}" for broker in self.present())
        self._supervisors: list[asyncio.Task[None]] = []

    def present(self) -> list[Server]:
        return [broker for broker in self.brokers if not broker.absent]

    def java(self, main: str, *arguments: object) -> list[str]:
        return self.release.java(main, *arguments, options=(f"-Djdk.net.hosts.file={self.network.hosts_file}",))

    async def start(self) -> None:
        for server in self.servers:
            in_ensemble = self.story.zookeeper and server.node.voter
            write_properties(server.properties, self._zookeeper(server) if in_ensemble else self._kafka(server))
        if not self.story.zookeeper:
            self._format()
        await self._launch([server for server in self.servers if not server.node.broker])
        await self._launch(self.brokers)
        await self._start_client()
        await until(self._all_registered, "the brokers to register")
        if self.story.machine.log_dirs > 1:
            await self._choose_log_dirs()
        for topic in self.story.layout.topics:
            settings = self.story.topic_settings[topic.name]
            await self.client.call("create", topic=topic.name, assignment=topic.assignment, settings=settings)
        await until(self._all_logs_created, "the replicas to be created")

    async def halt(self) -> None:
        """Kills everything at once, so that the disks show the story's last moment."""
        for supervisor in self._supervisors:
            supervisor.cancel()
        self.client.process.kill()
        await asyncio.gather(self.client.process.wait(), *(server.end(signal.SIGKILL) for server in self.servers))

    async def active_controller(self) -> int:
        if self.story.zookeeper:
            return int(await self.client.call("controller"))
        files = [file for voter in self.voters for file in voter.disk.glob("0/__cluster_metadata-0/quorum-state")]
        states = [json.loads(file.read_text()) for file in files]
        return int(max((state["leaderEpoch"], state["leaderId"]) for state in states)[1])

    def _kafka(self, server: Server) -> Settings:
        node, address = server.node, server.host.address
        settings = (
            SMALL_SERVER
            | only(self.story.settings, SERVER_SETTINGS)
            | self._internal_topics()
            | {"log.dirs": ",".join(map(str, server.log_dirs))}
        )
        listeners = [f"PLAINTEXT://{address}:{BROKER_PORT}"] if node.broker else []
        if node.broker and node.rack:
            settings["broker.rack"] = node.rack
        if self.story.zookeeper:
            ensemble = ",".join(f"{voter.host.address}:{CONTROLLER_PORT}" for voter in self.voters)
            return settings | {"broker.id": str(node.id), "listeners": listeners[0], "zookeeper.connect": ensemble}
        return settings | {
            "node.id": str(node.id),
            "process.roles": ",".join(["broker"] * node.broker + ["controller"] * node.voter),
            "listeners": ",".join(listeners + [f"CONTROLLER://{address}:{CONTROLLER_PORT}"] * node.voter),
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": ",".join(
                f"{voter.node.id}@{voter.host.address}:{CONTROLLER_PORT}" for voter in self.voters
            ),
        }

    def _internal_topics(self) -> Settings:
        """Coordinators hash onto as many partitions as these say. Kafka makes a topic that the story leaves out."""
        counts = {topic.name: len(topic.assignment) for topic in self.story.layout.topics}
        settings = {"transaction.state.log.min.isr": str(min(2, len(self.present())))}
        for topic, prefix in INTERNAL_TOPICS.items():
            settings[f"{prefix}.num.partitions"] = str(counts.get(topic, 50))
            settings[f"{prefix}.replication.factor"] = str(min(3, len(self.present())))
        return settings

    def _zookeeper(self, server: Server) -> Settings:
        (server.log_dirs[0] / "myid").write_text(str(self.voters.index(server) + 1))
        ensemble = {f"server.{i}": f"{voter.host.address}:2888:3888" for i, voter in enumerate(self.voters, 1)}
        timing = {"tickTime": "2000", "initLimit": "10", "syncLimit": "5"}  # As in ZooKeeper's zoo_sample.cfg.
        own = {"dataDir": str(server.log_dirs[0]), "clientPort": str(CONTROLLER_PORT), "admin.enableServer": "false"}
        return ensemble | timing | own

    def _format(self) -> None:
        common = ["format", "--cluster-id", kafka_uuid()]
        if ELR_FEATURE in self.story.settings:
            common += ["--feature", f"{ELR_FEATURE}={self.story.settings[ELR_FEATURE]}"]
        commands = self.directory / "format-commands"
        commands.write_text("".join("\t".join([*common, "-c", f"{each.properties}\n"]) for each in self.servers))
        run(self.java("Format", commands))

    async def _launch(self, servers: list[Server]) -> None:
        for server in servers:
            in_ensemble = self.story.zookeeper and server.node.voter
            main = "org.apache.zookeeper.server.quorum.QuorumPeerMain" if in_ensemble else "kafka.Kafka"
            self._supervisors.append(asyncio.create_task(server.supervise(self.java(main, server.properties))))

        async def all_ready() -> bool:
            return all(server.is_ready() or server.absent for server in servers)

        await until(all_ready, "the servers to start")

    async def _start_client(self) -> None:
        command = self.client_host.command(self.java("Client", self.bootstrap, self.ledger))
        pipe = asyncio.subprocess.PIPE
        with (self.directory / "client.log").open("w") as log:
            process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=log, limit=2**24)
        self.client = Client(process)

    async def _choose_log_dirs(self) -> None:
        """Deals each broker's replicas round its directories, as the simulator does. Kafka would start anywhere."""
        next_dir = {broker.node.id: cycle(broker.log_dirs) for broker in self.brokers}
        for topic in self.story.layout.topics:
            for partition, replicas in enumerate(topic.assignment):
                for broker in replicas:
                    directory = str(next(next_dir[broker]))
                    with suppress(Refused):  # The replica does not exist yet, but the broker remembers the choice.
                        await self.client.call(
                            "place", topic=topic.name, partition=partition, broker=broker, directory=directory
                        )

    async def _all_registered(self) -> bool:
        return len(await self.client.call("brokers")) == len(self.present())

    async def _all_logs_created(self) -> bool:
        replicas = sum(len(replicas) for topic in self.story.layout.topics for replicas in topic.assignment)
        return sum(len(broker.segment_sizes()) for broker in self.brokers) == replicas
