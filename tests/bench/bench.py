"""The toolbox beside its peers. Prints Markdown, and fails if a floor is missed."""

import os
import random
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from timing import Job, medians, run

HERE = Path(__file__).parent
SERVER, SILENT, SLOW = os.environ["SERVER"], os.environ["SILENT"], os.environ["SLOW"].split()
NOW = 1700000460000
VALUES = [NOW - 1001 * number for number in range(1, 8)]
WANTED = [str(value).encode() for value in VALUES]
AT = ["--now", str(NOW)]
KAZOO = """import sys
from kazoo.client import KazooClient
client = KazooClient(sys.argv[1])
client.start()
print([reply.get()[0] for reply in [client.get_async(path) for path in sys.argv[2:]]])
client.stop()"""
missed: list[str] = []


def output(*command: str) -> str:
    return run(Job([list(command)]))[1].decode()


ZNODES = output("ckpt-path", "-o", "znode").split()
SEVEN = "".join(f"{Path(znode).name} {value}\n" for znode, value in zip(ZNODES, VALUES)).encode()
GETS = "".join(f"get {znode}\n" for znode in ZNODES).encode()


def status(*options: str) -> Job:
    return Job([["ckpt-status", *AT, *options]], WANTED)


def write(*options: str) -> Job:
    return Job([["ckpt-set", *AT, *options]], WANTED, typed=SEVEN)


def cli_mt(hosts: str) -> Job:
    return Job([["/usr/lib/zookeeper/bin/cli_mt", "-h", hosts]], WANTED, typed=GETS, driven=True)


def zk_cli(typed: bytes, wanted: list[bytes], times: int = 1) -> Job:
    return Job([["/usr/share/zookeeper/bin/zkCli.sh", "-server", SERVER]], wanted, times, typed)


def judged(work: str, pair: list[float], ratio: str, targets: str, marks: list[bool]) -> str:
    if not marks[0]:
        missed.append(work)
    result = "goal" if marks[1] else "floor" if marks[0] else "MISSED"
    return f"| {work} | {pair[0]:.2f} | {pair[1]:.2f} | {ratio} | {targets} | {result} |"


def faster(work: str, rounds: int, ours: Job, peer: Job, floor: float, goal: float) -> str:
    pair = medians(rounds, ours, peer)
    ratio = pair[1] / pair[0]
    marks = [ratio >= floor, ratio >= goal]
    return judged(work, pair, f"{ratio:.2f}x faster", f"{floor}x, {goal}x", marks)


def within(work: str, rounds: int, ours: Job, base: Job, floor: float, goal: float) -> str:
    pair = medians(rounds, ours, base)
    ratio = pair[0] / pair[1]
    marks = [ratio <= floor, ratio <= goal]
    return judged(work, pair, f"{ratio:.2f}x as long", f"{floor}x, {goal}x", marks)


def reading() -> Iterator[str]:
    ours = status("-z", SERVER)
    yield faster("seven checkpoints, against driven cli_mt", 500, ours, cli_mt(SERVER), 1.25, 2)
    kazoo = Job([[sys.executable, "-c", KAZOO, SERVER, *ZNODES]], WANTED)
    yield faster("the same, against kazoo", 31, ours, kazoo, 25, 40)
    yield faster("the same, against zkCli.sh", 21, ours, zk_cli(GETS, WANTED), 100, 150)
    slow = status("-z", SLOW[0])
    yield faster("the same at 20 ms, against driven cli_mt", 41, slow, cli_mt(SLOW[0]), 1.25, 1.45)
    pipe = [["ckpt-path", "-z", SERVER], ["ckpt-get"], ["ckpt-fallback"], ["ckpt-window", *AT]]
    yield within("the four-tool pipe, against ckpt-status", 500, Job(pipe, WANTED), ours, 2, 1.5)


def writing() -> Iterator[str]:
    record = '{"id":"x","simpleFields":{"checkpoint":"%d"}}'
    sets = "".join(f"set -s {znode} {record % value}\n" for znode, value in zip(ZNODES, VALUES))
    peer = zk_cli(sets.encode(), [b"dataVersion"], 7)
    yield faster("writing seven, against zkCli.sh", 21, write("-z", SERVER), peer, 80, 120)


def fleets() -> Iterator[str]:
    hosts = f"{SILENT},{SERVER}"
    stock = Job([["./stock", hosts, ZNODES[0]]], WANTED[:1])
    yield faster("a silent first host, against the library", 3, status("-z", hosts), stock, 40, 100)
    chroots = [f"{SLOW[0]}/site{number}" for number in range(40)]
    for work, fleet in ("40 ensembles", SLOW), ("40 chroots", chroots):
        typed = "".join(f"all zk={zk}\n" for zk in fleet).encode()
        many = replace(status("-"), typed=typed, times=40)
        yield within(f"{work} at 20 ms, against one", 21, many, status("-z", SLOW[0]), 5, 2)


def save_records(count: int) -> str:
    """What ckpt-get prints, with lags of up to three hours."""
    lines = output("ckpt-get", "-z", SERVER, "all").splitlines(keepends=True)
    chance = random.Random(count)
    with open(f"{count}.records", "w") as file:
        for index in range(count):
            checkpoint = NOW - chance.randrange(3 * 3600 * 1000)
            file.write(lines[index % 7].replace(str(VALUES[index % 7]), str(checkpoint)))
    return file.name


def streams() -> Iterator[str]:
    ours = Job([["ckpt-window", *AT]], reads=save_records(2000))
    mawk = replace(ours, commands=[["mawk", "-v", f"now={NOW}", "-f", str(HERE / "window.awk")]])
    if sorted(run(ours)[1].split()) != sorted(run(mawk)[1].split()):
        raise SystemExit("ckpt-window and mawk disagree")
    million = save_records(1_000_000)
    ours, mawk = (replace(job, reads=million, discards=True) for job in (ours, mawk))
    yield faster("ckpt-window on a million records, against mawk", 5, ours, mawk, 2, 4)

    def peak(count: int) -> float:
        # With addresses left random, the peak varies by more than a leak would add.
        feed = f"cat {million} {million} | head -n {count}"
        timed = "setarch -R time -f %M ckpt-window >/dev/null"
        return int(subprocess.getoutput(f"{feed} | {timed}").split()[-1]) / 1024

    pair = [peak(2_000_000), peak(200_000)]
    marks = [pair[0] <= pair[1] * 1.02] * 2
    work = "peak MiB at 2,000,000 records, against 200,000"
    yield judged(work, pair, f"{pair[0] / pair[1]:.2f}x as much", "the same", marks)


def others() -> Iterator[str]:
    os.mkdir("files")
    filler = "<property><name>key.%d</name><value>1</value><description>%s</description></property>"
    for name, count in ("small.xml", 100), ("large.xml", 40_000):
        properties = "\n".join(filler % (number, "word " * 50) for number in range(count))
        Path(name).write_text(f"<configuration>{properties}</configuration>")
    run(write("-d", "files"))
    bulk = Job([], reads=save_records(100_000), discards=True)
    jobs = {
        "ckpt-status on files": status("-d", "files"),
        "ckpt-set on seven files, with fsync": write("-d", "files"),
        "ckpt-status on files, with a config of 33 kB": status("-d", "files", "-c", "small.xml"),
        "the same, with a config of 13 MB": status("-d", "files", "-c", "large.xml"),
        "ckpt-status by host name": status("-z", SERVER.replace("127.0.0.1", "localhost")),
        "a completion": Job([["ckpt-set", "--complete", "-n", "host-"]], [b"host-daily"]),
    }
    for command in (
        "ckpt-window",
        "ckpt-window -o name,lag",
        "ckpt-window --format json",
        "ckpt-window --format table",
        "ckpt-get",
        "ckpt-check --prometheus",
    ):
        jobs[f"100,000 records through {command}"] = replace(bulk, commands=[command.split() + AT])
    yield "\n| Work with no peer | ms |\n|---|--:|"
    for work, job in jobs.items():
        yield f"| {work} | {medians(5 if job.reads else 21, job)[0]:.2f} |"


def main() -> None:
    chroots = [f"/site{number}" for number in range(40)]
    output(sys.executable, str(HERE.parent / "support/znode.py"), SERVER, "make", *chroots)
    for chroot in "", *chroots:
        run(write("--create", "-z", SERVER + chroot))
    for _ in range(1500):  # until the server's code is compiled
        for job in status("-z", SERVER), write("-z", SERVER):
            run(job)
    print("| Work | Ours, ms | Other, ms | Ratio | Floor, goal | Met |\n|---|--:|--:|---|---|---|")
    for rows in reading, writing, fleets, streams, others:
        if rows.__name__ in sys.argv or len(sys.argv) == 1:
            for row in rows():
                print(row, flush=True)
    if missed:
        raise SystemExit(f"Below the floor: {'; '.join(missed)}")


main()
