# Example Prometheus rules for the metrics of ckpt-check --prometheus, and the jobs in ckpt.cron.
groups:
  - name: ckpt
    rules:
      - alert: CheckpointCritical
        expr: ckpt_severity == 2
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.aggregator }} is dropping windows, has stopped or needs repair. Run ckpt-status."
      - alert: CheckpointWarning
        expr: ckpt_severity == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.aggregator }} is late or has no checkpoint. Run ckpt-status."
      - alert: CheckpointUnknown
        expr: ckpt_severity == 3 or ckpt_input_complete == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Checkpoints cannot be read from {{ $labels.instance }}. Run ckpt-status there."
      - alert: WindowsDropped
        expr: ckpt_dropped_windows > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.aggregator }} has holes. Run ckpt-log on {{ $labels.instance }}."
      - alert: WindowsUnknown
        expr: ckpt_unknown_windows > 0 or ckpt_log_complete == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The log on {{ $labels.instance }} does not show every window. Run ckpt-log there."
      # Each job renews a file of its own when it succeeds. One that is gone still has its last time.
      - alert: CheckpointJobFailing
        expr: >
          time() - max_over_time(node_textfile_mtime_seconds{file=~"(.*/)?ckpt(-log|-backup)?[.]prom"}[7d]) > 900
          or time() - max_over_time(node_textfile_mtime_seconds{file=~"(.*/)?ckpt-mend[.]prom"}[7d]) > 9000
        labels: {severity: warning}
        annotations:
          summary: "The cron job behind {{ $labels.file }} on {{ $labels.instance }} fails or has stopped."
      - alert: CheckpointJobMissing
        expr: >
          count by (instance) (node_textfile_mtime_seconds{file=~"(.*/)?ckpt(-log|-backup|-mend)?[.]prom"}) < 4
          or absent(node_textfile_mtime_seconds{file=~"(.*/)?ckpt(-log|-backup|-mend)?[.]prom"})
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "Not all four jobs in /etc/cron.d/ckpt have left their files."
