"""Plays one story on a real cluster and saves its trace. Run in the sandbox: live DIRECTORY [TOOL_OUTPUT_DIRECTORY]"""

import asyncio
import pickle
import sys
import time
from pathlib import Path

from . import DrillError
from .applications import Applications
from .cluster import Cluster
from .faults import Director
from .ledger import settle
from .metadata import read_metadata
from .release import Release
from .story import Story
from .tools import save_tool_output
from .trace import Trace

SETTLING_S = 2  # for the followers to begin fetching before the first record
TICK_S = 0.05


async def watch_for_stalls(end: float, faults: asyncio.Future[list[None]]) -> float:
    """Returns at `end`, with the most that a timer was late."""
    longest = 0.0
    while (before := time.time()) < end:
        await asyncio.sleep(TICK_S)
        longest = max(longest, time.time() - before - TICK_S)
        if faults.done():
            faults.result()
    return longest


async def play(story: Story, directory: Path, tool_output: Path | None) -> Trace:
    release = Release(story.version)
    cluster = Cluster(story, release, directory)
    await cluster.start()
    applications = Applications(cluster)
    await applications.connect()
    start = time.time() + SETTLING_S
    await applications.produce(start)
    faults = asyncio.gather(*map(Director(cluster, start).play, story.faults))
    longest_stall = await watch_for_stalls(start + story.duration, faults)
    faults.cancel()
    if tool_output:
        await asyncio.to_thread(save_tool_output, cluster, tool_output)
    await applications.halt()
    await cluster.halt()
    await asyncio.gather(faults, return_exceptions=True)

    histories, events = read_metadata(cluster, start)
    events += [(clock - start, each.node.id, what) for each in cluster.servers for clock, what in each.history]
    events += [(ready - start, each.node.id, "ready") for each in cluster.servers for _, ready in each.starts()]
    run, groups = settle(cluster, start, histories)
    return Trace(
        policy=story.policy,
        story_digest=story.digest,
        kafka=release.version,
        rates={topic.name: topic.rate for topic in story.written_topics()},
        startups=[round(startup, 2) for server in cluster.servers for startup in server.startups()],
        longest_stall=round(longest_stall, 2),
        nodes=[(round(when, 3), node, what) for when, node, what in sorted(events)],
        run=run,
        groups=groups,
        writeback=story.writeback,
        keyless=[name for name, producer in story.producers.items() if not producer.keyed],
        throttled=any("throttle" in fault for fault in story.faults),
    )


def main(directory: Path, tool_output: Path | None = None) -> None:
    story = pickle.loads((directory / "story.pickle").read_bytes())
    try:
        asyncio.run(play(story, directory, tool_output)).save(directory / "trace.json")
    except DrillError as error:
        sys.exit(f"drill: {error}\nThe servers' logs are in {directory}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
