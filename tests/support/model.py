"""One cycle of the collector, written from its recorded behaviour and apart from the toolbox."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

MINUTE, HOUR, DAY = 60_000, 3_600_000, 86_400_000
# In the order in which they feed each other: the znode's name, the file's stem and the interval.
AGGREGATORS = {
    "host-minute": ("TimelineMetricHostAggregatorMinute", "host-aggregator", 5 * MINUTE),
    "host-hourly": ("TimelineMetricHostAggregatorHourly", "host-aggregator-hourly", HOUR),
    "host-daily": ("TimelineMetricHostAggregatorDaily", "host-aggregator-daily", DAY),
    "cluster-second": ("TimelineClusterAggregatorSecond", "cluster-aggregator", 2 * MINUTE),
    "cluster-minute": ("TimelineClusterAggregatorMinute", "cluster-aggregator-minute", 5 * MINUTE),
    "cluster-hourly": ("TimelineClusterAggregatorHourly", "cluster-aggregator-hourly", HOUR),
    "cluster-daily": ("TimelineClusterAggregatorDaily", "cluster-aggregator-daily", DAY),
}


class Store(Protocol):
    def read(self, alias: str) -> int: ...

    def write(self, alias: str, checkpoint: int) -> bool: ...


@lru_cache(maxsize=64)
def date(moment: int, pattern: str = "%a %b %d %T UTC %Y") -> str:
    return time.strftime(pattern, time.gmtime(moment // 1000))


@dataclass
class Aggregator:
    alias: str
    interval: int
    cutoff: int
    store: Store
    log: Callable[[str], object]

    def say(self, now: int, message: str, level: str = "INFO") -> None:
        logger = AGGREGATORS[self.alias][0]
        self.log(f"{date(now, '%F %T')},{now % 1000:03} {level} {logger}: {message}\n")

    def save(self, now: int, checkpoint: int) -> None:
        if not self.store.write(self.alias, checkpoint):
            self.say(now, "Error saving checkpoint with AggregationTaskRunner", "ERROR")

    def begin(self, now: int, is_owner: bool) -> int | None:
        """Gives the start of the window that it is now at work on, if there is one."""
        self.say(now, f"Started Timeline aggregator thread @ {date(now)}")
        if not is_owner:
            self.say(now, "Skipping aggregation function not owned by this instance.")
            return None
        checkpoint, boundary = self.store.read(self.alias), now - now % self.interval
        start = checkpoint - checkpoint % self.interval
        if checkpoint == -1:
            self.say(now, "No checkpoint found")
            self.say(now, f"Saving checkpoint time. {date(boundary)}")
            self.save(now, boundary)
            return None
        self.say(now, f"Last Checkpoint read : {date(checkpoint)}")
        if now - checkpoint > self.cutoff * self.interval:
            start = boundary - self.interval
            self.say(now, "Last Checkpoint is too old, discarding last checkpoint. "
                     f"lastCheckPointTime = {date(checkpoint)}", "WARN")
            self.say(now, f"Saving checkpoint time. {date(start)}")
            self.save(now, start)
        elif start >= boundary:
            self.say(now, "Last checkpoint too recent for aggregation. Sleeping for 1 cycle.")
            return None
        self.say(now, f"Last check point time: {start}, lagBy: {(now - start) // 1000} seconds.")
        self.say(now, f"Start aggregation cycle @ {date(now)}, startTime = {date(start)}, "
                 f"endTime = {date(start + self.interval)}")
        return start

    def end(self, now: int, start: int, fails: bool, rows: int = 2) -> None:
        if fails:
            self.say(now, "Exception during aggregating metrics.\n"
                     "java.sql.SQLException: HBase is away", "ERROR")
        elif self.alias == "cluster-second":
            self.say(now, f"Saving {rows} metric aggregates.")
        else:
            self.say(now, f"{rows} row(s) updated in aggregation.")
        self.say(now, f"End aggregation cycle @ {date(now)}")
        if not fails:
            self.save(now, start + self.interval)
