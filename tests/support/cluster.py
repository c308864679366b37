"""One or two model collectors on a clock of their own, with their tables and their mishaps."""

import heapq
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from graphs import FILLABLE, Graphs, Parts
from model import AGGREGATORS, DAY, HOUR, MINUTE, Aggregator

START = 1_809_302_400_000  # a midnight
MISHAPS = ["fail once", "hbase down", "stall", "slow", "hang", "die", "restart", "lose session", "move",
           "delete", "lose lines", "clock ahead", "clock behind"]


@dataclass
class Collector:
    folder: Path
    lines: list[str] = field(default_factory=list)
    life: int = 0  # counts its starts and stops, so that the steps of an earlier life are dropped
    is_up: bool = False
    has_session: bool = False
    host_gone_at: int = 0
    host_back_at: int = 0  # until then, not even cron runs there
    steps: dict[str, int] = field(default_factory=dict)  # when each aggregator's next cycle is
    working: dict[str, int] = field(default_factory=dict)  # when each unfinished cycle began
    seems_working: dict[str, int] = field(default_factory=dict)  # the same, as its log has it


@dataclass
class Cycle:
    collector: Collector
    life: int
    aggregator: Aggregator
    start: int = 0
    parts: Parts = field(default_factory=dict)  # what it read as it began
    fails: bool = False


class Cluster:
    """`now` runs evenly. The hosts' clocks, by which the logs and the rows go, may be set off it."""

    def __init__(self, seed: int, folder: Path, first_start: int = 0) -> None:
        chance = self.chance = random.Random(seed)
        self.version = chance.choice(["2.7", "3"])
        self.collectors = [Collector(folder / f"c{number}") for number in range(1 + seed % 2)]
        self.on_files = len(self.collectors) == 1 and chance.random() < 0.3
        self.cutoffs = dict.fromkeys(AGGREGATORS, 2)
        self.cutoffs["host-hourly"] = self.cutoffs["cluster-hourly"] = chance.choice([2, 2, 3])
        self.graphs = Graphs(self.version, raw_ttl=chance.choice([6 * HOUR, DAY, DAY]))

        self.now = first_start or START + chance.randrange(DAY)
        self.offset = 0
        self.events: list[tuple[int, int, Callable[[], object]]] = []
        self.order = count()
        self.checkpoints: dict[str, int] = {}
        self.logged: dict[str, int] = {}  # each checkpoint as a log last showed it
        self.first: dict[str, int] = {}
        self.traps: dict[str, str] = {}  # what happens to each aggregator's next cycle
        self.slow: dict[str, tuple[int, int]] = {}  # until when its cycles take how long
        self.hbase_back_at = self.stalls_until = self.loses_lines_until = self.clock_right_at = 0
        self.unseen_until = 0  # no log can show yet what has just happened
        self.story: list[tuple[int, str]] = []
        for number, collector in enumerate(self.collectors):
            self.at(self.now + number * chance.randrange(HOUR), partial(self.start, collector))

    @property
    def clock(self) -> int:
        return self.now + self.offset

    def read(self, alias: str) -> int:
        checkpoint = self.checkpoints.get(alias, -1)
        if self.now >= self.loses_lines_until:
            self.logged[alias] = checkpoint
        return checkpoint

    def write(self, alias: str, checkpoint: int) -> bool:
        self.first.setdefault(alias, checkpoint)
        self.checkpoints[alias] = checkpoint
        self.read(alias)
        return True

    def log(self, collector: Collector, line: str) -> None:
        if self.now >= self.loses_lines_until:
            collector.lines.append(line)

    def at(self, moment: int, event: Callable[[], object]) -> None:
        heapq.heappush(self.events, (moment, next(self.order), event))

    def pass_time(self, moment: int) -> None:
        if any(collector.is_up for collector in self.collectors):
            self.graphs.collect(self.clock, moment + self.offset)
        self.now = moment

    def run_until(self, moment: int) -> None:
        while self.events and self.events[0][0] <= moment:
            when, _, event = heapq.heappop(self.events)
            self.pass_time(when)
            event()
        self.pass_time(moment)

    def owner(self, alias: str) -> Collector | None:
        live = [collector for collector in self.collectors if collector.has_session]
        return live[-1 if "host" in alias else 0] if live else None

    def start(self, collector: Collector) -> None:
        if collector.is_up or self.now < collector.host_back_at:
            return
        collector.life += 1
        collector.is_up = True
        collector.has_session = self.on_files
        for alias, (_, _, interval) in AGGREGATORS.items():
            collector.steps[alias] = self.now
            aggregator = Aggregator(alias, interval, self.cutoffs[alias], self, partial(self.log, collector))
            self.begin(Cycle(collector, collector.life, aggregator))
        collector.has_session = True

    def stop(self, collector: Collector, minutes: float) -> None:
        collector.life += 1
        collector.is_up = collector.has_session = False
        collector.working.clear()
        self.at(self.now + int(minutes * MINUTE), partial(self.start, collector))

    def begin(self, cycle: Cycle) -> None:
        collector, alias = cycle.collector, cycle.aggregator.alias
        if collector.life != cycle.life:
            return
        collector.steps[alias] += cycle.aggregator.interval
        start = cycle.aggregator.begin(self.clock, self.owner(alias) is collector)
        if start is None:
            self.await_step(cycle)
            return
        collector.working[alias] = collector.seems_working[alias] = self.now
        trap = self.traps.pop(alias, "")
        cycle.start, cycle.parts = start, self.graphs.read(alias, start, self.clock)
        cycle.fails = trap != "" or self.now < self.stalls_until
        slow_until, slow_takes = self.slow.get(alias, (0, 0))
        took = slow_takes if self.now < slow_until else self.chance.randrange(200, 9000)
        if trap == "hang":
            took = self.chance.randrange(20 * MINUTE, 30 * HOUR)
        elif self.now < self.stalls_until:
            took = self.stalls_until - self.now
        if trap != "die":
            self.at(self.now + took, partial(self.finish, cycle))

    def finish(self, cycle: Cycle) -> None:
        collector, alias = cycle.collector, cycle.aggregator.alias
        if collector.life != cycle.life:
            return
        fails = cycle.fails or self.now < self.hbase_back_at
        cycle.aggregator.end(self.clock, cycle.start, fails, 2 if cycle.parts else 0)
        if not fails:
            self.graphs.write(alias, cycle.start, cycle.parts)
        del collector.working[alias]
        if self.now >= self.loses_lines_until:
            del collector.seems_working[alias]
        self.await_step(cycle)

    def await_step(self, cycle: Cycle) -> None:
        """Java's scheduler makes up at once for every step that a slow cycle has missed."""
        self.at(max(cycle.collector.steps[cycle.aggregator.alias], self.now + 1), partial(self.begin, cycle))

    def set_clock(self, offset: int) -> None:
        self.offset = offset
        self.unseen_until = self.now + 20 * MINUTE

    def move_checkpoints_back(self, minutes: float) -> None:
        for collector in self.collectors:
            self.stop(collector, minutes)
        for alias, checkpoint in self.checkpoints.items():
            self.checkpoints[alias] = min(checkpoint, self.clock)

    def correct_clock(self) -> None:
        """A step back leaves no trace in a log that is silent, so it waits until lines are coming."""
        was_ahead = self.offset > 0
        is_silent = self.now < max(self.loses_lines_until, self.stalls_until) or not all(
            one.is_up and one.steps["cluster-second"] > self.now for one in self.collectors)
        if was_ahead and is_silent:
            self.clock_right_at = self.now + MINUTE
            self.at(self.clock_right_at, self.correct_clock)
            return
        self.set_clock(0)
        for alias, checkpoint in self.logged.items():
            self.logged[alias] = min(checkpoint, self.clock - AGGREGATORS[alias][2])
        if was_ahead and self.chance.random() < 0.5:
            self.at(self.now + self.chance.choice([0, 10 * MINUTE]), partial(self.move_checkpoints_back, 4))

    def step_clock(self, kind: str, minutes: float) -> None:
        chance = self.chance
        if self.now < self.clock_right_at + DAY:
            return
        if kind == "clock behind":
            for collector in self.collectors:
                self.stop(collector, 3)
            self.set_clock(-chance.choice([90, 6200]) * DAY)
            self.clock_right_at = self.now + 15 * MINUTE
        else:
            self.set_clock(chance.choice([1, 3]) * HOUR + chance.randrange(MINUTE))
            self.clock_right_at = self.now + int(4 * minutes * MINUTE)
        self.at(self.clock_right_at, self.correct_clock)

    def restart(self, collector: Collector, minutes: float) -> None:
        chance = self.chance
        stopped = chance.choice([[collector], self.collectors])
        for one in stopped:
            self.stop(one, minutes + chance.random())
        if len(stopped) < len(self.collectors) and chance.random() < 0.5:
            collector.host_back_at = self.now + int(minutes * MINUTE)
            collector.host_gone_at = self.now

    def lose_session(self, collector: Collector, minutes: float) -> None:
        if collector.has_session and not self.on_files:
            collector.has_session = False
            back = self.now + int(min(minutes, 9) * MINUTE)
            self.at(back, lambda: setattr(collector, "has_session", collector.is_up))
            self.unseen_until = back + 5 * MINUTE

    def mishap(self) -> None:
        chance = self.chance
        kind = chance.choice(MISHAPS)
        aliases = chance.sample(list(AGGREGATORS), chance.choice([1, 1, 2, 7]))
        collector = chance.choice(self.collectors)
        minutes = chance.choice([3, 4, 8, 30, 200]) + chance.random()
        until = self.now + int(minutes * MINUTE)
        self.story.append((self.now, f"{kind} {aliases} {collector.folder.name} {minutes:.1f}"))
        if kind in ("fail once", "hang", "die"):
            self.traps.update(dict.fromkeys(aliases, kind))
        elif kind == "hbase down":
            self.hbase_back_at = until
        elif kind == "stall":
            self.stalls_until = until
        elif kind == "slow":
            self.slow.update(dict.fromkeys(aliases, (until, chance.choice([260_000, 11 * MINUTE, 70 * MINUTE]))))
        elif kind == "lose lines":
            self.loses_lines_until = self.now + int(min(minutes, 30) * MINUTE) // chance.choice([1, 4])
            self.unseen_until = self.loses_lines_until + 5 * MINUTE
        elif kind == "restart":
            self.restart(collector, minutes)
        elif kind == "lose session":
            self.lose_session(collector, minutes)
        elif kind in ("move", "delete"):
            for one in self.collectors:
                self.stop(one, minutes + chance.random())
            for alias in aliases:
                self.checkpoints[alias] = self.clock + 2 * MINUTE if kind == "move" else -1
        else:
            self.step_clock(kind, minutes)

    def out_of_reach(self, alias: str) -> int:
        """No cycle will do a window that ends by this time, even if all goes well from now on."""
        interval, owner, until = AGGREGATORS[alias][2], self.owner(alias), self.logged.get(alias, -1)
        if self.checkpoints.get(alias, -1) != -1:
            until = min(until, self.checkpoints[alias])
        is_at_work = any(self.now - one.seems_working.get(alias, 0) < interval + 2000 for one in self.collectors)
        due = max(owner.steps[alias], self.now - 2000) if owner else self.now - 2 * MINUTE
        # No log can show that the turn has just passed to a collector whose step comes later.
        if len(self.collectors) > 1:
            due = min(due, self.now - 2 * MINUTE)
        due += self.offset
        if not is_at_work and due - until > self.cutoffs[alias] * interval:
            return due - due % interval - interval
        return until

    def reach(self) -> dict[str, int]:
        return {alias: self.out_of_reach(alias) for alias in FILLABLE}

    def holes(self, first: int, last: int, reach: dict[str, int] | None = None) -> list[tuple[str, int]]:
        """The windows between two times that can be filled now, and that no cycle will make whole."""
        reach = reach or self.reach()
        return [(alias, start) for alias in FILLABLE if alias in self.first
                for start in self.graphs.holes(alias, max(first, self.first[alias]), min(last, reach[alias]), self.clock)]
