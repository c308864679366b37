"""The toolbox beside its peers. Prints Markdown, and fails if a floor is missed."""

import os
import random
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from logs import logs
from mend import mending
from rows import faster, missed, row, within
from timing import Job, medians, run

HERE = Path(__file__).parent
SERVER, SILENT, SLOW = os.environ["SERVER"], os.environ["SILENT"], os.environ["SLOW"].split()
STRICT = ["-z", os.environ["STRICT"], "--keytab", "ams.keytab"]
ZK_CLI = "/usr/share/zookeeper/bin/zkCli.sh"
KAZOO = """import sys
from kazoo.client import KazooClient
client = KazooClient(sys.argv[1])
client.start()
print([reply.get()[0] for reply in [client.get_async(path) for path in sys.argv[2:]]])
client.stop()"""

# The tools' clock stands still an hour ahead. The values then stay those of a healthy cluster,
# which were stored less than an interval after their time, however long the run takes.
NOW = int(time.time() * 1000) + 3_600_000
AT = ["--now", str(NOW)]
VALUES = [NOW - 1001 * number for number in range(1, 8)]
WANTED = [str(value).encode() for value in VALUES]


def output(*command: str) -> str:
    return run(Job([list(command)]))[1].decode()


ZNODES = output("ckpt-path", "-o", "znode").split()
SEVEN = "".join(f"{Path(znode).name} {value}\n" for znode, value in zip(ZNODES, VALUES)).encode()
GETS = "".join(f"get {znode}\n" for znode in ZNODES).encode()


def status(*options: str) -> Job:
    return Job([["ckpt-status", *AT, *options]], WANTED)


def write(*options: str) -> Job:
    return Job([["ckpt-set", "--force", *AT, *options]], WANTED, typed=SEVEN)


def cli_mt(hosts: str) -> Job:
    return Job([["/usr/lib/zookeeper/bin/cli_mt", "-h", hosts]], WANTED, typed=GETS, driven=True)


def zk_cli(typed: bytes, wanted: list[bytes], times: int = 1) -> Job:
    return Job([[ZK_CLI, "-server", SERVER]], wanted, times, typed)


def reading() -> Iterator[str]:
    ours = status("-z", SERVER)
    if output("ckpt-get", "-z", SERVER, "-o", "owner,since", "all").count("_12001\t-\n") != 7:
        raise SystemExit("the cluster is not a healthy one with live owners")
    bare = Job([["./bare", SERVER, *ZNODES]], WANTED)
    yield within("seven checkpoints, against a bare client", 1000, ours, bare, 1.27)
    yield faster("the same, against driven cli_mt", 1000, ours, cli_mt(SERVER), 1.12)
    kazoo = Job([[sys.executable, "-c", KAZOO, SERVER, *ZNODES]], WANTED)
    yield faster("the same, against kazoo", 31, ours, kazoo)
    yield faster("the same, against zkCli.sh", 21, ours, zk_cli(GETS, WANTED))
    slow = status("-z", SLOW[0])
    yield faster("the same at 20 ms, against driven cli_mt", 41, slow, cli_mt(SLOW[0]), 1.25)
    pipe = [["ckpt-path", "-z", SERVER], ["ckpt-get"], ["ckpt-fallback"], ["ckpt-window", *AT]]
    yield within("the four-tool pipe, against ckpt-status", 500, Job(pipe, WANTED), ours, 2)
    dynamic = replace(ours, commands=[[str(HERE.parents[1] / "bin/ckpt-status"), *AT, "-z", SERVER]])
    yield within("ckpt-status from plain make, against the static one", 500, dynamic, ours)


def kerberos() -> Iterator[str]:
    run(write("--create", *STRICT))
    for _ in range(1500):  # until the server's code is compiled
        run(status(*STRICT))
    flags = f"JDK_JAVA_OPTIONS={os.environ['KERBEROS_FLAGS']}"
    peer = Job([["env", flags, ZK_CLI, "-server", STRICT[1]]], WANTED, typed=GETS)
    yield faster("seven with Kerberos, against zkCli.sh", 21, status(*STRICT), peer, 50)


def writing() -> Iterator[str]:
    record = '{"id":"x","simpleFields":{"checkpoint":"%d"}}'
    sets = "".join(f"set -s {znode} {record % value}\n" for znode, value in zip(ZNODES, VALUES))
    peer = zk_cli(sets.encode(), [b"dataVersion"], 7)
    yield faster("writing seven, against zkCli.sh", 21, write("-z", SERVER), peer)

    def directories(count: int) -> Job:
        files = output("ckpt-path", "-d", "/@", "-o", "file").split()
        with open(f"{count}.files", "w") as file:
            for number in range(count):
                os.makedirs(f"many/{number}", exist_ok=True)
                for path in files:
                    print(path.replace("/@", f"many/{number}"), VALUES[0], file=file)
        return Job([["ckpt-set", *AT]], reads=file.name, discards=True)

    many, few = directories(900), directories(90)
    yield within("writing 900 directories, against 90", 5, many, few, 15)


def fleets() -> Iterator[str]:
    hosts = f"{SILENT},{SERVER}"
    ours, bare = status("-z", hosts), Job([["./bare", hosts, *ZNODES]], WANTED)
    yield faster("a silent first host, against the bare client", 3, ours, bare, 40)
    chroots = [f"{SLOW[0]}/site{number}" for number in range(40)]
    for work, fleet in ("40 ensembles", SLOW), ("40 chroots", chroots):
        typed = "".join(f"all zk={zk}\n" for zk in fleet).encode()
        many = replace(status("-"), typed=typed, times=40)
        yield within(f"{work} at 20 ms, against one", 21, many, status("-z", SLOW[0]), 5)


def save_records(count: int) -> str:
    """What ckpt-get prints, with lags of up to three hours, and no mtime: mawk judges at now."""
    printed = output("ckpt-get", "-z", SERVER, "all").splitlines()
    lines = ["\t".join(one for one in line.split("\t") if "mtime" not in one) for line in printed]
    chance = random.Random(count)
    with open(f"{count}.records", "w") as file:
        for index in range(count):
            checkpoint = NOW - chance.randrange(3 * 3600 * 1000)
            print(lines[index % 7].replace(str(VALUES[index % 7]), str(checkpoint)), file=file)
    return file.name


def streams() -> Iterator[str]:
    ours = Job([["ckpt-window", *AT]], reads=save_records(2000))
    mawk = replace(ours, commands=[["mawk", "-v", f"now={NOW}", "-f", str(HERE / "window.awk")]])
    if sorted(run(ours)[1].split()) != sorted(run(mawk)[1].split()):
        raise SystemExit("ckpt-window and mawk disagree")
    million = save_records(1_000_000)
    ours, mawk = (replace(job, reads=million, discards=True) for job in (ours, mawk))
    yield faster("ckpt-window on a million records, against mawk", 9, ours, mawk, 2)
    table = replace(ours, commands=[["ckpt-window", "--format", "table", *AT]])
    yield within("the same as a table, against records", 5, table, ours, 3.3)

    def peak(count: int) -> float:
        # With addresses left random, the peak varies by more than a leak would add.
        feed = f"cat {million} {million} | head -n {count}"
        timed = "setarch -R time -f %M ckpt-window >/dev/null"
        return int(subprocess.getoutput(f"{feed} | {timed}").split()[-1]) / 1024

    pair = [peak(2_000_000), peak(200_000)]
    work = "peak MiB at 2,000,000 records, against 200,000"
    yield row(work, pair, f"{pair[0] / pair[1]:.2f}x as much", pair[0] <= pair[1] * 1.02)


def others() -> Iterator[str]:
    os.mkdir("files")
    filler = ("<property><name>timeline.metrics.%d</name><value>1</value>"
              "<description>%s</description></property>")
    for name, count in ("small.xml", 100), ("large.xml", 40_000):
        properties = "\n".join(filler % (number, "word " * 46) for number in range(count))
        Path(name).write_text(f"<configuration>{properties}</configuration>")
    run(write("-d", "files"))
    blueprint = str(HERE.parent / "configs/exports/blueprint-nested.json")
    bulk = Job([], reads=save_records(100_000), discards=True)
    as_json = run(replace(bulk, commands=[["ckpt-window", "--format", "json"]], discards=False))[1]
    Path("json.records").write_bytes(as_json)
    two_days = "ckpt-sql -c small.xml --ambari 3 cluster-minute now-2d now"
    recorded = HERE.parent / "recorded/logs/one-collector/collector.log.gz"
    read_log = ["ckpt-log", "-c", "small.xml", "--now", "2026-12-26T20:00Z", str(recorded)]
    fill = ["ckpt-sql", "-c", "small.xml", "--now", "2026-12-26T20:00Z", "--ambari", "3"]
    fleet = [word for number in range(100) for word in ("-c", f"site{number}.xml")]
    for number in range(100):
        quorum = f"<name>cluster.zookeeper.quorum</name><value>{SERVER}/site{number % 40}</value>"
        Path(f"site{number}.xml").write_text(f"<configuration><property>{quorum}</property></configuration>")
    jobs = {
        "ckpt-status on files": status("-d", "files"),
        "ckpt-set on seven files, with fsync": write("-d", "files"),
        "ckpt-status on files, with a config of 33 kB": status("-d", "files", "-c", "small.xml"),
        "the same, with a config of 13 MB": status("-d", "files", "-c", "large.xml"),
        "ckpt-status with a blueprint": status("-z", SERVER, "-c", blueprint),
        "ckpt-status by host name": status("-z", SERVER.replace("127.0.0.1", "localhost")),
        "a completion": Job([["ckpt-set", "--complete", "-n", "host-"]], [b"host-daily"]),
        "ckpt-status --at restart, as a table": Job(
            [["ckpt-status", *AT, "-z", SERVER, "--at", "restart", "--format", "table"]], [b"host-daily"]
        ),
        "ckpt-status on 100 configs, through ckpt-check": Job(
            [["ckpt-status", *AT, *fleet], ["ckpt-check", *AT]], [b"700 on time"]
        ),
        "ckpt-log on five days, gzipped, as a table": Job([[*read_log, "--format", "table"]], [b"DROPPED"], status=1),
        "the same, through ckpt-sql": Job([["sh", "-c", f"{shlex.join(read_log)} | {shlex.join(fill)}"]], [b"UPSERT"]),
        "ckpt-sql for two days of cluster-minute": Job([two_days.split()], [b"UPSERT"], 570),
    }
    for command in (
        "ckpt-window",
        "ckpt-window -o name,lag",
        "ckpt-window --format json",
        "ckpt-get",
        "ckpt-window --format table",
        "ckpt-check --prometheus",
    ):
        jobs[f"100,000 records through {command}"] = replace(bulk, commands=[command.split() + AT])
    jobs["100,000 lines of JSON through ckpt-window"] = replace(
        bulk, commands=[["ckpt-window", *AT]], reads="json.records"
    )
    yield "\n| Work with no peer | ms |\n|---|--:|"
    for work, job in jobs.items():
        yield f"| {work} | {medians(5 if job.reads else 21, job)[0]:.2f} |"


def start_cluster(chroot: str) -> None:
    """Two live collectors, whose view is older than the checkpoints."""
    helix = HERE.parent / "recorded/helix/two-collectors"
    znode = [sys.executable, str(HERE.parent / "support/znode.py"), SERVER + chroot, "put_many"]
    for file in helix.glob("*/*.bin"):
        znode += [f"/ambari-metrics-cluster/{str(file.relative_to(helix))[:-4]}", str(file)]
    output(*znode)
    run(write("--create", "-z", SERVER + chroot))


def main() -> None:
    for chroot in "", *(f"/site{number}" for number in range(40)):
        start_cluster(chroot)
    for _ in range(1500):  # until the server's code is compiled
        for job in status("-z", SERVER), write("-z", SERVER):
            run(job)
    print("| Work | Ours, ms | Other, ms | Ratio |\n|---|--:|--:|---|")
    for rows in reading, kerberos, writing, fleets, streams, logs, mending, others:
        if rows.__name__ in sys.argv or len(sys.argv) == 1:
            for line in rows():
                print(line, flush=True)
    if missed:
        raise SystemExit(f"Below the floor: {'; '.join(missed)}")


main()
