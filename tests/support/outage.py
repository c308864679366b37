"""Prints the log of a collector that is well for two days, until STOP, and starts again at START.

Usage: outage.py STOP [START]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from cluster import Cluster
from model import DAY, MINUTE

with TemporaryDirectory() as folder:
    stop = int(sys.argv[1])
    cluster = Cluster(0, Path(folder), first_start=stop - 2 * DAY - MINUTE // 2)
    cluster.on_files = False
    cluster.cutoffs = dict.fromkeys(cluster.cutoffs, 2)
    cluster.run_until(stop)
    for start in map(int, sys.argv[2:]):
        cluster.stop(cluster.collectors[0], (start - stop) / MINUTE)
        cluster.run_until(start)
    sys.stdout.writelines(cluster.collectors[0].lines)
