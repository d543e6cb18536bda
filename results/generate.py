"""Writes README.md and its plots from the bundled studies.

Every number on the page is read from a run. Every sentence that says which policy does better is a claim, checked
against the run: if the model changes so that one is no longer true, this stops and writes no page.
"""

import re
import sys
import textwrap

from studies import BROKEN, FOLDER, TRIALS_AT_SCALE, Run, Study, say

UNAVAILABLE, LONGEST, P_LOSS, P_WIPE, LOST = "unwritable", "longest_outage_s", "p_loss", "p_wipe", "lost"


def percent(share: float) -> str:
    return f"{round(share * 100)}%"


def section(study: Study, title: str, finding: list[str], rests_on: str, moves: list[str], plot: str) -> list[str]:
    count = study.usual.value("SELECT total(episodes) FROM strata")
    episodes = f" and {count:,.0f} episodes" if count else ""
    source = f"[{study.name}](../experiments/{study.name}.yaml)"
    return [
        f"## {title}",
        " ".join(finding),
        study.table(),
        f"From {source}, {study.trials:,} years{episodes}.",
        plot,
        f"**Rests on:** {rests_on}",
        "**At a tenth of the rates; at ten times:**",
        "\n".join(moves),
    ]


def unclean_policies() -> list[str]:
    names = {
        f"{policy}{label}": f"{policy}, eligible.leader.replicas.version={version}"
        for label, version in (("", 1), (", no ELR", 0))
        for policy in ("wait", "unclean", "operator", "longest-log")
    }
    study = Study("unclean-policies", [UNAVAILABLE, P_LOSS, P_WIPE, LOST], names)
    site, with_disk = study.share("wait", "site", "lost"), study.share("wait", "site + disk", "lost")
    finding = [
        study.claim(
            study.exceeds("wait", "unclean", UNAVAILABLE) and study.exceeds("unclean", "wait", LOST),
            f"Unclean election cuts unavailability by {percent(1 - study.ratio('unclean', 'wait', UNAVAILABLE))}, and"
            f" loses {say(study.ratio('unclean', 'wait', LOST), 2)} times as many records as waiting does.",
        ),
        study.claim(
            study.exceeds("operator", "wait", LOST) and study.exceeds("unclean", "operator", LOST),
            "An operator who forces it after half an hour loses an amount between the two.",
        ),
        study.claim(
            study("wait", P_LOSS).low > 0 and with_disk > 0.5 and site + with_disk > 0.9,
            f"Waiting is not free of loss either, with a chance of {study('wait', P_LOSS)} a year: once every replica"
            " has exited uncleanly, Kafka elects the last leader, whatever it has lost. Usually that is a page cache,"
            f" in the site's power cut. But {percent(with_disk)} of the mean is a disk that dies during one, when the"
            " empty broker is elected and the others cut their logs to match.",
        ),
        study.claim(
            study.exceeds("wait", "longest-log", LOST),
            "Electing the longest log instead, which Kafka has proposed and not shipped, would save"
            f" {percent(1 - study.ratio('longest-log', 'wait', LOST))} of the records.",
        ),
        study.claim(
            study.exceeds("longest-log, no ELR", "longest-log", LOST),
            "It needs ELR to know whom to wait for; without, we let it wait for the last member of the ISR, and it"
            " saves less.",
        ),
    ]
    title = study.claim(
        study.ratio("unclean", "wait", LOST) > 3 and study.ratio("unclean", "wait", UNAVAILABLE) > 0.5,
        "Unclean election buys a little availability with several times the loss",
    )
    rests_on = (
        "the guessed power cut of the whole site, above all on how far apart its machines go down and come back;"
        " Kafka's default of leaving flushes to the operating system."
    )
    moves = [study.moves("unclean", "wait", metric) for metric in (UNAVAILABLE, LOST)]
    return section(study, title, finding, rests_on, moves, study.plot(UNAVAILABLE, LOST))


def replication() -> list[str]:
    names = {
        f"{kind}, acks={acks}": f"{kind}, acks={acks}" for acks in ("all", 1) for kind in "1/1 2/1 3/2 5/3".split()
    }
    study = Study("replication", [UNAVAILABLE, P_LOSS, P_WIPE, LOST], names)
    one, two, three, five, fast = "1/1, acks=all", "2/1, acks=all", "3/2, acks=all", "5/3, acks=all", "3/2, acks=1"
    finding = [
        "Policies are named for their replication factor and min ISR.",
        study.claim(
            study.exceeds(one, two, UNAVAILABLE) and study.exceeds(one, two, P_LOSS),
            f"The second replica divides unavailability by {say(study.ratio(one, two, UNAVAILABLE), 2)} and the chance"
            f" of loss by {say(study.ratio(one, two, P_LOSS), 2)}.",
        ),
        study.claim(
            study.exceeds(two, three, LOST),
            f"The third, with min ISR 2, cuts the records lost in a year from {study(two, LOST)}"
            f" to {study(three, LOST)}.",
        ),
        study.claim(
            study.exceeds(three, two, UNAVAILABLE) and study.exceeds(five, three, UNAVAILABLE),
            "Past two, more replicas and a higher min ISR mean more unavailability: an `acks=all` write waits for any"
            " dead follower until it is fenced, and more must be back before writes resume.",
        ),
        study.claim(
            all(study(name, P_LOSS).low > 0.95 for name in names if name.endswith("acks=1") and name[0] != "1"),
            "With `acks=1`, nearly every year loses records however many followers there are, since a new leader lacks"
            " what it had yet to fetch.",
        ),
    ]
    rests_on = (
        "the site's power cut, which strikes every replica and so sets a floor that more of them hardly lower; disks"
        " that fail independently. The mean loss of `2/1` is nearly all a disk that dies while the other"
        " replica is away."
    )
    study.claim(study.ratio(five, three, P_LOSS) > 0.3 and study.ratio(two, three, P_LOSS) < 3, rests_on)
    study.claim(study.share(two, "* + disk", "lost") > 0.9, rests_on)
    moves = [study.moves(five, three, UNAVAILABLE), study.moves(five, three, P_LOSS), study.moves(fast, three, P_LOSS)]
    title = "The second replica buys availability, and the third durability"
    return section(study, title, finding, rests_on, moves, study.plot(UNAVAILABLE, P_LOSS))


def rack_awareness() -> list[str]:
    study = Study("rack-awareness", [UNAVAILABLE, LONGEST, P_LOSS])
    finding = [
        study.claim(
            study.exceeds("rack-blind", "rack-aware", UNAVAILABLE)
            and study.exceeds("rack-blind", "rack-aware", P_LOSS),
            "Without `broker.rack`, some partitions have two or all three replicas in one rack. They stop for as long"
            " as it is down, and those with all three can lose what was not yet flushed. Unavailability is"
            f" {say(study.ratio('rack-blind', 'rack-aware', UNAVAILABLE), 2)} times as high, and the chance of loss is"
            f" {study('rack-blind', P_LOSS)} a year.",
        )
    ]
    rests_on = (
        "racks that fail by losing power, one at a time, with no fault of the whole site; one draw of the blind"
        " placement (`--seed` draws another)."
    )
    moves = [study.moves("rack-blind", "rack-aware", metric) for metric in (UNAVAILABLE, P_LOSS)]
    return section(study, "Tell Kafka the racks", finding, rests_on, moves, study.plot(UNAVAILABLE, P_LOSS))


def zones() -> list[str]:
    study = Study("zones", [UNAVAILABLE, LONGEST, P_LOSS])
    three, two, four, witness = study.names

    def times(policy: str) -> str:
        return say(study.ratio(policy, three, UNAVAILABLE), 2)

    finding = [
        study.claim(
            study.exceeds(two, three, UNAVAILABLE),
            f"Two zones are unavailable {times(two)} times as long as three, since one of them holds two of a"
            " partition's three replicas, and two of the three controllers.",
        ),
        study.claim(
            study.exceeds(two, four, UNAVAILABLE) and study.ratio(four, three, UNAVAILABLE) > 5,
            f"A fourth replica mends only the first, and leaves it at {times(four)} times.",
        ),
        study.claim(
            study.ratio(witness, three, UNAVAILABLE) < 2,
            f"With one controller at a third site as well, it is {times(witness)} times.",
        ),
    ]
    rests_on = (
        "a guess that each zone loses power once in five years, for two hours on average, independently of the others;"
        " nobody stepping in to lower min ISR or rebuild the quorum."
    )
    moves = [study.moves(policy, three, UNAVAILABLE) for policy in (two, witness)]
    title = "Two zones need a fourth replica and a third site"
    return section(study, title, finding, rests_on, moves, study.plot(UNAVAILABLE, LONGEST))


def elr() -> list[str]:
    study = Study("elr", [UNAVAILABLE, P_LOSS, LOST])
    usual = Run("unclean-policies", "x1")
    on, off = (f"wait, eligible.leader.replicas.version={version}" for version in (1, 0))
    longer = usual.estimate(on, UNAVAILABLE).mean / usual.estimate(off, UNAVAILABLE).mean - 1
    finding = [
        study.claim(
            study.exceeds("elr-off", "elr-on", P_LOSS),
            "Eligible leader replicas (ELR) help when the last replica in sync loses data, and the one before it had"
            " left without crashing. In a cluster where that happens, they cut the chance of loss by"
            f" {percent(1 - study.ratio('elr-on', 'elr-off', P_LOSS))}.",
        ),
        study.claim(
            study("elr-on", P_LOSS).nonzero > 0,
            "Some loss is left: a replica that crashed is no longer eligible, so Kafka falls back on the last leader,"
            " even one whose disk is empty.",
        ),
        study.claim(
            usual.sign(on, off, LOST) >= 0 and usual.sign(on, off, UNAVAILABLE) > 0,
            "At the first study's rates, where the loss comes from a power cut of every replica, ELR saved no"
            f" records and added {percent(longer)} to unavailability, by waiting for each eligible replica.",
        ),
    ]
    rests_on = (
        "rates that are not measured and are far above the usual, with long maintenance stops that take no notice of"
        " other faults. Only the comparison carries over."
    )
    moves = [study.moves("elr-on", "elr-off", P_LOSS)]
    title = "ELR saves data only if an eligible replica has not crashed"
    return section(study, title, finding, rests_on, moves, study.plot(UNAVAILABLE, P_LOSS))


def controllers() -> list[str]:
    names = {
        f"{count} {kind}": f"{kind}, cluster.controllers.count={count}"
        for kind in ("dedicated", "combined")
        for count in (3, 5)
    }
    study = Study("controllers", [UNAVAILABLE, LONGEST, P_LOSS], names)
    more = study.ratio("3 combined", "3 dedicated", UNAVAILABLE) - 1
    finding = [
        study.claim(
            study.exceeds("3 combined", "3 dedicated", UNAVAILABLE) and more < 0.25,
            f"Combined controllers add {percent(more)} to unavailability. When the active one dies with its broker,"
            " the partitions wait for a new controller, and then for a whole session timeout.",
        ),
        study.claim(
            abs(study.ratio("5 dedicated", "3 dedicated", UNAVAILABLE) - 1) < 0.02,
            "Five dedicated controllers in place of three change it by less than 2%: a lost quorum costs nothing"
            " until a broker fails too.",
        ),
    ]
    rests_on = (
        "crashes that are independent. The model has no contention between a broker and the controller in its"
        " process, which is the usual reason to keep them apart."
    )
    moves = [study.moves("3 combined", "3 dedicated", UNAVAILABLE)]
    title = "Dedicated controllers matter little to these failures"
    return section(study, title, finding, rests_on, moves, study.plot(UNAVAILABLE, LONGEST))


def zookeeper_kraft() -> list[str]:
    names = {
        f"{mode}, {count:,}": f"{mode}, partitions={count}"
        for mode in ("zookeeper", "kraft")
        for count in (1000, 10000, 50000, 200000)
    }
    study = Study("zookeeper-kraft", [UNAVAILABLE, LONGEST], names, "--plain")

    def growth(mode: str) -> float:
        return study.ratio(f"{mode}, 200,000", f"{mode}, 1,000", LONGEST)

    def span(mode: str) -> str:
        return f"from {study(f'{mode}, 1,000', LONGEST)} s to {study(f'{mode}, 200,000', LONGEST)} s"

    finding = [
        study.claim(
            growth("zookeeper") > 2 and growth("kraft") < 1.2,
            "The broker that is the controller crashes. Between 1,000 and 200,000 partitions, the year's longest outage"
            f" goes {span('zookeeper')} with ZooKeeper, whose new controller reads every partition, and {span('kraft')}"
            " with KRaft.",
        ),
        study.claim(
            study.exceeds("zookeeper, 1,000", "kraft, 1,000", LONGEST),
            "ZooKeeper mode starts behind because its session timeout is twice as long.",
        ),
    ]
    rests_on = (
        "`cluster.failover_per_partition` and `cluster.change_per_partition`. The growth is these parameters at work,"
        " and was not measured on a cluster of that size. No other broker fails here."
    )
    moves = [study.moves("zookeeper, 200,000", "kraft, 200,000", UNAVAILABLE)]
    title = "ZooKeeper's failover grows with partitions, and KRaft's hardly does"
    return section(study, title, finding, rests_on, moves, study.plot(UNAVAILABLE, LONGEST))


def rolling_restart() -> list[str]:
    study = Study("rolling-restart", [UNAVAILABLE, LONGEST, P_LOSS])
    alone = Run(
        "rolling-restart", "one-roll", "--trials=1", "--record=events", "--set=failure_scale=0", "--set=duration=31d"
    )
    query = "SELECT (max(time_s) - min(time_s)) / 60 FROM events WHERE policy = ? AND kind IN ('fault', 'isr_expand')"
    minutes = {policy: say(alone.value(query, policy), 2) for policy in study.names}

    def times(policy: str) -> float:
        return study.ratio(policy, "wait-for-isr", UNAVAILABLE)

    finding = [
        study.claim(
            abs(times("by-rack") - 1) < 0.1,
            "So long as each step waits for the ISR, a rack at a time is within 10% of the unavailability of a broker"
            f" at a time. It takes {minutes['by-rack']} minutes in place of {minutes['wait-for-isr']}.",
        ),
        study.claim(
            abs(times("pause-5m") - 1) < 0.1 and study.exceeds("pause-15s", "wait-for-isr", UNAVAILABLE),
            "A fixed pause does as well if it outlasts the catch-up. One of 15 s does not, and multiplies"
            f" unavailability by {say(times('pause-15s'), 2)}.",
        ),
        study.claim(
            study.exceeds("no-controlled-shutdown", "wait-for-isr", UNAVAILABLE),
            f"Turning controlled shutdown off multiplies it by {say(times('no-controlled-shutdown'), 2)}.",
        ),
    ]
    rests_on = (
        "100 MB/s of traffic and 100 MB/s for each broker's replication, which set the catch-up; one replica in each"
        " rack; two racks that can carry the load of three; a handover that costs producers next to nothing."
    )
    moves = [study.moves(policy, "wait-for-isr", UNAVAILABLE) for policy in ("by-rack", "pause-15s")]
    title = "In a rolling restart, wait for the ISR"
    return section(study, title, finding, rests_on, moves, study.plot(UNAVAILABLE, LONGEST))


def storage() -> list[str]:
    names = {
        f"{disks}, {policy}": f"{policy}, faults.disk.mtbf={rate}"
        for disks, rate in (("network", "0.15%/y"), ("local", "5%/y"))
        for policy in ("same-id", "new-id", "same-id-tiered", "new-id-tiered")
    }
    study = Study("storage", [UNAVAILABLE, P_LOSS, LOST], names)
    network, local, new, tiered = "network, same-id", "local, same-id", "local, new-id", "local, same-id-tiered"
    finding = [
        study.claim(
            study.exceeds(local, network, LOST)
            and study.ratio(local, network, P_LOSS) < 1.1
            and study.share(local, "*disk*", "lost") > 0.5,
            f"Local disks hardly raise the chance of loss, but lose {say(study.ratio(local, network, LOST), 2)} times"
            " as many records: when one dies amid a wider outage, its broker can be elected empty under its old id.",
        ),
        study.claim(
            study.ratio(tiered, local, LOST) > 0.5,
            "Tiering does not take that back. It shortens the refill, but an empty leader deletes what was uploaded.",
        ),
        study.claim(
            study.exceeds(local, new, LOST) and study.exceeds(new, local, UNAVAILABLE),
            "A new id does, since Kafka never elects it by itself. The partition stays offline instead, which adds"
            f" {percent(study.ratio(new, local, UNAVAILABLE) - 1)} to unavailability.",
        ),
    ]
    rests_on = (
        "the profile `cloud`, and guesses that 0.15% of network volumes and 5% of local disks are lost a year, one at a"
        " time; nobody forcing an election, which could pick the empty broker. It cannot choose between kinds of disk."
    )
    moves = [study.moves(local, other, LOST) for other in (network, tiered, new)]
    title = "On local disks, a new id saves records, and tiering does not"
    return section(study, title, finding, rests_on, moves, study.plot(UNAVAILABLE, LOST))


def introduction() -> list[str]:
    version, model = Run("unclean-policies", "x1").rows("SELECT version, model FROM run")[0]
    return [
        "# What the bundled studies found",
        "These are simulations of small clusters with assumed failures. Trust the comparisons more than the figures,"
        " and run a study on [your own cluster](../docs/your-cluster.md) before you act on it:"
        " `faultline run zones --cluster mine.yaml`.",
        "Each policy plays the years and [episodes](../docs/episodes.md) named. [Statistics](../docs/statistics.md) has"
        " the units and the 95% intervals. \\* marks a figure seen fewer than 10 times. Plots have log axes, and leave"
        " out what was never seen.",
        f"`./dev results` writes this page; edit [generate.py](generate.py). It comes from faultline {version}, model"
        f" `{model}`.",
    ]


def rates() -> list[str]:
    scenario = Run("unclean-policies", "x1").value("SELECT scenario FROM run")
    if re.findall(r"mtbf: (\w+)", scenario) != ["130d", "20y", "10y", "20y"]:
        sys.exit("results: the studies' failure rates have changed; rewrite their table in generate.py")
    return [
        "## The failure rates",
        "Unless a study says otherwise, it has these:",
        "\n".join(
            [
                "| Fault | Once in | Source of the rate | Lasts |",
                "|---|---|---|---|",
                "| A node crashes | 130 days | Ford et al., OSDI 2010: 4.3 months between a node's outages | 5 min at"
                " the median; a guess |",
                "| A broker loses its disks | 20 years | Ford et al.: 10 to 50 years for a disk. Backblaze's 1.57% of"
                " drives in 2024 gives the same for a broker with three | 8 h on average; a guess |",
                "| A rack loses power | 10 years | Ford et al.: 10.2 years | 1 to 6 h, as in Jeff Dean's 2008 slides |",
                "| The site loses power (first two studies) | 20 years | a guess | 1 h on average; a guess |",
            ]
        ),
        "Ford's and Dean's figures are for Google's fleet, and are taken as others quote them. Dean's rate for racks is"
        " over four times Ford's, and yours may differ by more.",
        "The runs at other rates use `--set failure_scale=0.1` and `10`,"
        f" the second on {TRIALS_AT_SCALE[10]:g} times the trials. That changes how often each random"
        " fault comes, and neither how long it lasts nor a calendar's restarts.",
    ]


def wrapped(block: str) -> str:
    if block.startswith(("#", "|", "![")):
        return block
    lines = (
        textwrap.fill(
            line, 120, subsequent_indent="  " * line.startswith("- "), break_long_words=False, break_on_hyphens=False
        )
        for line in block.split("\n")
    )
    return "\n".join(lines)


def main() -> None:
    studies = (unclean_policies, replication, rack_awareness, zones, elr, controllers, zookeeper_kraft, rolling_restart)
    sections = [study() for study in (*studies, storage)]
    page = [*introduction(), *(block for blocks in sections for block in blocks), *rates()]
    if BROKEN:
        sys.exit("\n".join([*BROKEN, *(block for block in page if block.startswith("| Policy"))]))
    (FOLDER / "README.md").write_text("\n\n".join(map(wrapped, page)) + "\n")


if __name__ == "__main__":
    main()
