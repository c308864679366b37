"""Prints the log of a collector whose clock runs 8 hours ahead for two days, until it is corrected.

Usage: stepped.py CORRECTED [--moved]

With --moved, the checkpoints are moved back at that time too. The log goes on for four hours.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from cluster import Cluster
from model import DAY, HOUR, MINUTE

with TemporaryDirectory() as folder:
    corrected = int(sys.argv[1])
    cluster = Cluster(0, Path(folder), first_start=corrected - 3 * DAY + MINUTE // 2)
    cluster.run_until(corrected - 2 * DAY)
    cluster.set_clock(8 * HOUR)
    cluster.run_until(corrected)
    cluster.set_clock(0)
    if "--moved" in sys.argv:
        cluster.move_checkpoints_back(3.3)
    cluster.run_until(corrected + 4 * HOUR)
    sys.stdout.writelines(cluster.collectors[0].lines)
