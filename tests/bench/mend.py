"""The pipe that cron runs, when there is nothing to fill."""

import subprocess
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

from rows import within
from timing import Job, run

SUPPORT = Path(__file__).parent.parent / "support"
NOW, DAY = 1_800_000_000_000, 86_400_000
INTERVALS = {"host-minute": 300_000, "cluster-minute": 300_000, "host-hourly": 3_600_000,
             "cluster-hourly": 3_600_000, "host-daily": DAY, "cluster-daily": DAY}


def write_record(path: Path) -> None:
    """Three hours were filled on each day of a year, which is as much as the record holds."""
    with open(path, "w") as file:
        for day in range(NOW // DAY - 368, NOW // DAY - 3):
            for alias, interval in INTERVALS.items():
                for start in range(day * DAY, day * DAY + 3 * 3_600_000, interval):
                    line = "\t".join(map(str, [alias, start, start + interval, *[(day + 1) * DAY] * 2, 0, 1]))
                    print(line, zlib.crc32(line.encode()), sep="\t", file=file)


def mending() -> Iterator[str]:
    folder = Path("collector").absolute()
    folder.mkdir()
    (folder / "ams-site.xml").write_text("<configuration><property name='timeline.metrics.x'/></configuration>")
    (folder / "ams-env.sh").write_text(f"export AMS_COLLECTOR_LOG_DIR={folder}\n")
    with open(folder / "ambari-metrics-collector.log", "w") as log:
        subprocess.run([sys.executable, "-B", SUPPORT / "outage.py", str(NOW)], stdout=log, check=True)
    options = ["-c", str(folder), "--now", str(NOW)]
    mend, sql = (Job([["ckpt-log", *options], [tool, *options, "--ambari", "3"]]) for tool in ("ckpt-mend", "ckpt-sql"))
    if run(mend)[1] != b"" or b"nothing to fill" not in run(sql)[1]:
        raise SystemExit("the collector is not a healthy one")
    yield within("ckpt-mend after ckpt-log with nothing to fill, against ckpt-sql", 301, mend, sql, 1.2)
    write_record(folder / "ckpt-mend.fills")
    yield within("the same, with a year's record of fills", 301, mend, sql, 1.2)
