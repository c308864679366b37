"""What the collector's tables hold, as how much of each input every row was made from."""

from collections.abc import Iterator
from dataclasses import dataclass

from model import AGGREGATORS, DAY, MINUTE

SLICE, SHIFT = 30_000, 90_000  # cluster-second makes a row of each slice, and stamps it early
INPUTS = {"host-hourly": "host-minute", "host-daily": "host-hourly", "cluster-minute": "cluster-second",
          "cluster-hourly": "cluster-second", "cluster-daily": "cluster-hourly"}
FILLABLE = [alias for alias in AGGREGATORS if alias != "cluster-second"]
Parts = dict[int, int]  # by the stamp or the start of each input, the milliseconds of metrics in it


@dataclass
class Row:
    parts: Parts
    weight: int
    is_fill: bool


class Graphs:
    def __init__(self, version: str, raw_ttl: int) -> None:
        self.version = version
        self.ttls = dict.fromkeys(AGGREGATORS, raw_ttl) | {
            "host-hourly": 7 * DAY, "host-daily": 30 * DAY, "cluster-daily": 365 * DAY}
        self.collected: list[list[int]] = []  # the spans of time for which raw metrics came in
        self.slices: Parts = {}
        self.rows: dict[str, dict[int, Row]] = {alias: {} for alias in AGGREGATORS}

    def collect(self, start: int, end: int) -> None:
        if self.collected and self.collected[-1][1] == start:
            self.collected[-1][1] = end
        else:
            self.collected.append([start, end])

    def raw(self, start: int, end: int) -> int:
        return sum(min(end, last) - max(start, first) for first, last in self.collected
                   if first < end and last > start)

    def read(self, alias: str, start: int, now: int) -> Parts:
        """What a statement finds at this time, when some of its input may have expired."""
        end, kept = start + AGGREGATORS[alias][2], now - self.ttls[alias]
        if alias == "host-minute":
            parts = {start: self.raw(max(start, min(kept, end)), end)}
        elif alias == "cluster-second":
            parts = {stamp: self.raw(stamp - SLICE, stamp)
                     for stamp in range(start - SHIFT + SLICE, end - SHIFT + 1, SLICE)}
        elif INPUTS[alias] == "cluster-second":
            late = SLICE if self.version == "2.7" else 0
            parts = {stamp: self.slices.get(stamp, 0)
                     for stamp in range(start + late, end + late, SLICE) if stamp > kept}
        else:
            rows, step = self.rows[INPUTS[alias]], AGGREGATORS[INPUTS[alias]][2]
            parts = {one: rows[one].weight for one in range(start, end, step) if one in rows and one + step > kept}
        return {key: weight for key, weight in parts.items() if weight > 0}

    def write(self, alias: str, start: int, parts: Parts, is_fill: bool = False) -> bool:
        """Gives whether it made a row worse."""
        if not parts:
            return False
        old, new = self.rows[alias].get(start), Row(parts, sum(parts.values()), is_fill)
        self.rows[alias][start] = new
        if alias == "cluster-second":
            self.slices.update(parts)
        return old is not None and new.weight < old.weight

    def is_excused(self, alias: str, start: int, part: int) -> bool:
        """A row may lack what a cycle wrote for the last two intervals of its input, and no more."""
        if alias not in INPUTS:
            return False
        step = AGGREGATORS[INPUTS[alias]][2]
        if INPUTS[alias] == "cluster-second":
            part = (part + SHIFT - 1) // step * step
        return (part + step > start + AGGREGATORS[alias][2] - 2 * step
                and not self.rows[INPUTS[alias]][part].is_fill)

    def holes(self, alias: str, first: int, last: int, now: int) -> Iterator[int]:
        """The windows between two times that are short or missing, and can be filled at `now`."""
        interval = AGGREGATORS[alias][2]
        first = max(first, now + 10 * MINUTE - self.ttls[alias])
        for start in range(first + -first % interval, last - interval + 1, interval):
            row, whole = self.rows[alias].get(start), self.read(alias, start, now)
            if not all(row is not None and (row.parts.get(part) == weight or self.is_excused(alias, start, part))
                       for part, weight in whole.items()):
                yield start
