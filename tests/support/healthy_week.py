"""Prints what a monitor sees of a healthy collector through a week.

Each record is from the worst moment, when a slow cycle is about to store its checkpoint, or the
moment after. The cycle is modelled here from the collector's rule, apart from the toolbox.
"""

WEEK = 7 * 86_400_000
START = 1_699_920_000_000
WORK = 0.5  # the share of the default grace that a cycle takes


def cycle(now: int, checkpoint: int, interval: int, cutoff: int) -> tuple[str, int, int]:
    """The verdict, the windows dropped, and the checkpoint afterwards."""
    boundary, rounded = now - now % interval, checkpoint - checkpoint % interval
    if now - checkpoint > cutoff * interval:
        return "too-old", max(0, (boundary - rounded) // interval - 1), boundary
    if rounded >= boundary:
        return "too-young", 0, checkpoint
    return "normal", 0, rounded + interval


for interval in 120_000, 300_000, 3_600_000, 86_400_000:
    work = int(min(interval, 900_000) * WORK)
    for cutoff in 1, 2, 3:
        for phase in 0, 1, *range(interval // 10, interval, interval // 10), interval - 1:
            stored = START
            for begins in range(START + phase + interval, START + WEEK, interval):
                after = cycle(begins, stored, interval, cutoff)[2]
                for seen in stored, after:
                    verdict, skipped, _ = cycle(begins + work, seen, interval, cutoff)
                    print(
                        f"name=host-minute checkpoint={seen} state=ok verdict={verdict}",
                        f"lag={begins + work - seen} skipped={skipped} owner=c1",
                        f"interval={interval} cutoff={cutoff}",
                    )
                stored = after
