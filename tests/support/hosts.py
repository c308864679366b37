"""The hosts of a model cluster: their files, the commands run on them, and Phoenix's part in those."""

import lzma
import os
import re
import select
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from cluster import Cluster, Collector
from tables import OUTPUTS, RECORDED

LOG = "ambari-metrics-collector.log"
LINES_IN_A_FILE, ROTATIONS = 12_000, 4
NOBODY = 65534
STATEMENT = re.compile(r"UPSERT INTO (\w+) .*SERVER_TIME >=? (\d+) .*BETWEEN (\d+) AND (\d+) ")
ALIASES = {table: alias for alias, table in OUTPUTS.items()}


@dataclass
class Result:
    status: int
    said: str
    statements: int  # that the runner was given


class Hosts:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.harmed: list[tuple[str, int]] = []
        self.lengths = {collector.folder: 0 for collector in cluster.collectors}
        for collector in cluster.collectors:
            self.lay_out(collector.folder)

    def lay_out(self, folder: Path) -> None:
        cluster = self.cluster
        settings = {f"{alias.replace('-', '.aggregator.')}.checkpointCutOffMultiplier": cutoff
                    for alias, cutoff in cluster.cutoffs.items()}
        for key in "host.aggregator.ttl", "cluster.aggregator.second.ttl":
            settings[key] = cluster.graphs.ttls["host-minute"] // 1000
        properties = "".join(f"<property name='timeline.metrics.{key}' value='{value}'/>"
                             for key, value in settings.items())
        (folder / "bin").mkdir(parents=True)
        (folder / "ams-site.xml").write_text(f"<configuration>{properties}</configuration>")
        (folder / "ams-env.sh").write_text(f"export AMS_COLLECTOR_LOG_DIR={folder}\nexport JAVA_HOME={folder}\n")
        shutil.copy(RECORDED.parent / "configs/odd/hbase-site.xml", folder)
        shutil.copy(Path(__file__).parent / "java", folder / "bin")
        shutil.copytree(RECORDED / "phoenix", folder / "phoenix")
        os.mkfifo(folder / "asked")
        os.mkfifo(folder / "script")
        (folder / f"{LOG}.d").mkdir()
        (folder / f"{LOG}.60.xz").write_bytes(lzma.compress(b"old", preset=0))
        if os.geteuid() == 0:
            folder.parent.chmod(0o755)
            for path in folder, *folder.rglob("*"):
                os.chown(path, NOBODY, NOBODY)

    def save_log(self, collector: Collector) -> None:
        folder, chance = collector.folder, self.cluster.chance
        if chance.random() < 0.05:
            word = chance.choice(["Exception", "Hourly", "aggregation cycle", " INFO "])
            (folder / f"{LOG}.grep").write_text("".join(line for line in collector.lines if word in line))
        while collector.lines:
            room = LINES_IN_A_FILE - self.lengths[folder]
            with open(folder / LOG, "a") as log:
                log.writelines(collector.lines[:room])
            self.lengths[folder] += len(collector.lines[:room])
            del collector.lines[:room]
            if self.lengths[folder] == LINES_IN_A_FILE:
                self.rotate(folder)

    def rotate(self, folder: Path) -> None:
        names = [folder / LOG, *(folder / f"{LOG}.{age}" for age in range(1, ROTATIONS + 1))]
        for newer, older in reversed(list(zip(names, names[1:]))):
            if newer.exists():
                newer.rename(older)
        names[0].touch()
        self.lengths[folder] = 0

    def run_sql(self, sql: str, most: int | None = None) -> list[int]:
        """Runs the first statements of a file on the tables, and gives the count of rows of each."""
        graphs, now, counts = self.cluster.graphs, self.cluster.clock, []
        for table, start, earliest, latest in STATEMENT.findall(sql)[:most]:
            alias = ALIASES[table]
            parts = graphs.read(alias, int(start), now) if int(earliest) <= now <= int(latest) else {}
            if graphs.write(alias, int(start), parts, is_fill=True):
                self.harmed.append((alias, int(start)))
            counts.append(2 if parts else 0)
        return counts

    def answer(self, folder: Path, fault: str) -> int:
        """Writes the stand-in's script. A fault comes at any statement, before or after it commits."""
        cluster, sql = self.cluster, (folder / "ckpt-mend.sql").read_text()
        total = sql.count("\n")
        is_down = cluster.now < max(cluster.hbase_back_at, cluster.stalls_until)
        ended = total if not fault else 0 if is_down else cluster.chance.randrange(total)
        counts = self.run_sql(sql, ended + (not is_down and cluster.chance.random() < 0.5))
        (folder / "script").write_text("".join(f"{step}\n" for step in [*counts[:ended], fault]))
        return total

    def shell(self, host: Collector, command: str, fault: str = "") -> Result:
        cluster = self.cluster
        for collector in cluster.collectors:
            self.save_log(collector)
        settings = {"CKPT_CONFIG": str(host.folder), "CKPT_NOW": str(cluster.clock), "CKPT_ZK": "",
                    "CKPT_AMBARI": cluster.version}
        asked = os.open(host.folder / "asked", os.O_RDWR)
        with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              cwd=host.folder.parent, env={**os.environ, **settings}) as process:
            assert process.stdout is not None
            said, statements = b"", 0
            while True:
                if asked in select.select([asked, process.stdout.fileno()], [], [])[0]:
                    os.read(asked, 1)
                    statements = self.answer(host.folder, fault)
                elif piece := os.read(process.stdout.fileno(), 1 << 16):
                    said += piece
                else:
                    break
        os.close(asked)
        return Result(process.returncode, said.decode(), statements)
