"""Seeded incidents on the model cluster. Prints each promise that the tools break.

Usage: incidents.py runbook|cron|healthy|phase FIRST_SEED LAST_SEED
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from cluster import START, Cluster
from hosts import Hosts, Result
from model import DAY, HOUR, MINUTE

FIRST_MISHAP = START + 3 * DAY
RUNNER_FAULTS = ["fail", "hang", "die", "kill-mend", "quit"]


def read_logs(hosts: Hosts, rest: str) -> Result:
    collectors = hosts.cluster.collectors
    return hosts.shell(collectors[0], f"ckpt-log {'c0 c1' if len(collectors) > 1 else ''} {rest}")


def look_for_false_all_clear(hosts: Hosts) -> Iterator[str]:
    cluster = hosts.cluster
    result = read_logs(hosts, ">/dev/null")
    holes = cluster.holes(FIRST_MISHAP - DAY, cluster.clock) if cluster.now > cluster.unseen_until else []
    if result.status > 1 or (result.status == 0 and holes):
        yield f"status {result.status} at {cluster.now}, with {holes[:3]} lost: {result.said}"


def mend_the_cause(hosts: Hosts) -> Iterator[str]:
    cluster = hosts.cluster
    cluster.traps.clear()
    slow_ends = [until + takes for until, takes in cluster.slow.values()]
    hosts_back = [collector.host_back_at for collector in cluster.collectors]
    cluster.run_until(max(cluster.now, cluster.hbase_back_at, cluster.stalls_until, cluster.clock_right_at,
                          cluster.loses_lines_until, *slow_ends, *hosts_back) + 16 * MINUTE)
    if cluster.offset != 0:
        cluster.move_checkpoints_back(3)
        cluster.run_until(cluster.now + 30 * MINUTE)
    if max(cluster.checkpoints.values()) > cluster.clock:
        cluster.move_checkpoints_back(3)
    for collector in cluster.collectors:
        cluster.start(collector)
    cluster.run_until(cluster.now + 10 * MINUTE)
    # Only a cycle shows that its checkpoint was moved or removed, so the runbook waits for one.
    if cluster.checkpoints != cluster.logged:
        cluster.run_until(cluster.now + HOUR)
    if "needs a restart" in read_logs(hosts, ">/dev/null").said:
        if not any(cluster.now - began > 4 * MINUTE for one in cluster.collectors for began in one.working.values()):
            yield f"a restart was advised at {cluster.now}, and no thread is stuck"
        for collector in cluster.collectors:
            cluster.stop(collector, 3 + cluster.chance.random())
        cluster.run_until(cluster.now + 5 * MINUTE)


def runbook(hosts: Hosts) -> Iterator[str]:
    cluster = hosts.cluster
    chance = cluster.chance
    cluster.run_until(FIRST_MISHAP)
    for _ in range(chance.choice([1, 1, 2, 3])):
        cluster.run_until(cluster.now + chance.randrange(12 * HOUR))
        cluster.mishap()
        for most in 30 * MINUTE, chance.choice([HOUR, 4 * HOUR, 12 * HOUR]):
            cluster.run_until(cluster.now + chance.randrange(most))
            yield from look_for_false_all_clear(hosts)
    yield from mend_the_cause(hosts)
    made, reach = cluster.now, cluster.reach()
    if chance.random() < 0.7:
        result = read_logs(hosts, "2>/dev/null | ckpt-mend")
        again = read_logs(hosts, "2>/dev/null | ckpt-mend")
        if (result.status, result.said) != (0, "") or again != Result(0, "", 0):
            yield f"at {made} ckpt-mend gave {result}, and then {again}"
        sql = ""
    else:
        sql = read_logs(hosts, "2>/dev/null | ckpt-sql --all 2>/dev/null").said
        cluster.run_until(made + chance.randrange(chance.choice([HOUR, HOUR, 30 * HOUR])))
        hosts.run_sql(sql)
    for hole in cluster.holes(FIRST_MISHAP - DAY, made - 15 * MINUTE, reach):
        yield f"{hole} is not whole; the mend was made at {made}"
    cluster.run_until(cluster.now + chance.randrange(DAY))
    hosts.run_sql(sql)


def run_cron(hosts: Hosts) -> Iterator[str]:
    """Gives what goes wrong and, for a run that was made to fail, an empty text."""
    cluster = hosts.cluster
    for host in cluster.collectors:
        if cluster.now < host.host_back_at:
            continue
        fault = cluster.chance.choice(RUNNER_FAULTS) if cluster.chance.random() < 0.15 else ""
        if cluster.now < max(cluster.hbase_back_at, cluster.stalls_until):
            fault = "fail" if cluster.now < cluster.hbase_back_at else "hang"
        limit = "--timeout 200ms" if fault == "hang" else ""
        result = hosts.shell(host, f"ckpt-log 2>/dev/null | ckpt-mend {limit}", fault)
        if fault and (result.statements or "no statement for" in result.said):
            yield "" if result.status != 0 else f"the runner's {fault} at {cluster.now} gave {result}"
        elif (result.status, result.said) != (0, ""):
            yield f"at {cluster.now} it gave {result}"


def cron(hosts: Hosts) -> Iterator[str]:
    cluster = hosts.cluster
    chance, last = cluster.chance, FIRST_MISHAP + 7 * DAY
    for hour in range(FIRST_MISHAP - HOUR + 17 * MINUTE, last + DAY, HOUR):
        if FIRST_MISHAP < hour < last and chance.random() < 0.1:
            cluster.at(hour - chance.randrange(HOUR), cluster.mishap)
        cluster.run_until(hour)
        failures = list(run_cron(hosts))
        yield from filter(None, failures)
        if not failures and hour > cluster.unseen_until:
            # Of a host that is gone, the other one fills only the last two hours.
            gone = [one.host_gone_at - 2 * HOUR for one in cluster.collectors if hour < one.host_back_at]
            for hole in cluster.holes(max([hour - 3 * DAY, *gone]) + cluster.offset, cluster.clock - 15 * MINUTE):
                yield f"{hole} outlived the run at {hour}"
        # An operator restarts a collector whose thread has been stuck for some hours.
        for host in cluster.collectors:
            if any(hour - began > 3 * HOUR for began in host.working.values()):
                cluster.stop(host, 4)


def healthy(hosts: Hosts) -> Iterator[str]:
    cluster = hosts.cluster
    began = cluster.now
    for hour in range(began + 2 * HOUR - began % HOUR + 17 * MINUTE, began + 7 * DAY, HOUR):
        cluster.run_until(hour)
        for host in cluster.collectors:
            result = hosts.shell(host, "ckpt-log | ckpt-mend && ckpt-log | ckpt-check >/dev/null")
            if (result.status, result.said) != (0, "") or (result.statements and hour > began + DAY):
                yield f"at {hour} it gave {result}"


def phase(hosts: Hosts) -> Iterator[str]:
    cluster = hosts.cluster
    for wait in 20 * MINUTE, 3 * HOUR, 2 * DAY:
        cluster.run_until(cluster.now + wait)
        result = read_logs(hosts, "-o fate")
        if result.status != 0 or result.said.replace("pending\n", ""):
            yield f"at {cluster.now} it gave {result}"


def start_at_phase(seed: int) -> int:
    """Each of the first seeds is an edge of the intervals, and the others are spread over a day."""
    edges = [0, 1, 999, 2 * MINUTE - 1, 2 * MINUTE, 5 * MINUTE - 1, 5 * MINUTE, HOUR - 1, HOUR, DAY - 1]
    return START + (edges[seed - 1] if seed <= len(edges) else seed * 7_654_321 % DAY)


def main(kind: str, first: str, last: str) -> None:
    play = {"runbook": runbook, "cron": cron, "healthy": healthy, "phase": phase}[kind]
    for seed in range(int(first), int(last) + 1):
        with TemporaryDirectory() as folder:
            if kind == "phase":
                cluster = Cluster(2 * seed, Path(folder), start_at_phase(seed))
            else:
                cluster = Cluster(seed, Path(folder))
            hosts = Hosts(cluster)
            broken = [*play(hosts), *(f"the right row of {window} was harmed" for window in hosts.harmed)]
            if broken:
                print(f"seed {seed}:", *broken[:3], *cluster.story, sep="\n  ", flush=True)
    print(f"seeds {first} to {last} done")


if __name__ == "__main__":
    main(*sys.argv[1:])
