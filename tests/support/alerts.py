"""Prints promtool's tests for the example rules: each job breaks in each way, and none does.

Usage: alerts.py RULES
"""

import json
import sys

FILES = {"ckpt.prom": 1, "ckpt-log.prom": 5, "ckpt-backup.prom": 5, "ckpt-mend.prom": 60}  # minutes apart
BREAKS_AT, ENDS_AT = 60, 240


def mtimes(every: int, fault: str) -> str:
    """A sample for each minute. A file that has gone has none."""
    healthy = [str(minute // every * every * 60) for minute in range(ENDS_AT + 1)]
    after = {"": healthy[BREAKS_AT:], "stops": [healthy[BREAKS_AT]] * ENDS_AT, "fails": ["stale"]}
    return "_" if fault == "never runs" else " ".join(healthy[:BREAKS_AT] + after[fault])


def case(faults: dict[str, str], firing: list[str], metric: str = "ckpt_log_complete 1") -> dict[str, object]:
    series = [{"series": f'node_textfile_mtime_seconds{{instance="c1",file="/textfiles/{name}"}}',
               "values": mtimes(every, faults.get(name, ""))} for name, every in FILES.items()]
    series.append({"series": metric.split()[0], "values": f"{metric.split()[1]}+0x{ENDS_AT}"})
    samples = [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in firing]
    return {"name": f"{faults} {metric}", "interval": "1m", "input_series": series, "promql_expr_test": [
        {"expr": 'group by (alertname) (ALERTS{alertstate="firing"})', "eval_time": f"{ENDS_AT}m",
         "exp_samples": samples}]}


FAILING, MISSING = "CheckpointJobFailing", "CheckpointJobMissing"
cases = [case({}, []), case(dict.fromkeys(FILES, "never runs"), [MISSING]),
         case({}, ["WindowsUnknown"], "ckpt_log_complete 0"), case({}, ["WindowsDropped"], "ckpt_dropped_windows 3")]
for file in FILES:
    cases += [case({file: "stops"}, [FAILING]), case({file: "fails"}, [FAILING, MISSING]),
              case({file: "never runs"}, [MISSING])]
json.dump({"rule_files": [sys.argv[1]], "tests": cases}, sys.stdout)
