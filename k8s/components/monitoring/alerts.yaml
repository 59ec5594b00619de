# Without the Prometheus Operator, the contents of `spec` are a plain rule file.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: readgate
spec:
  groups:
    - name: readgate
      rules:
        - alert: ReadgateAbsent
          expr: absent(readgate_model_info)
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: No worker is running.
        - alert: ReadgateStuck
          # A restart resets the gauge, so look back over a few of them.
          expr: max by (job) (max_over_time(readgate_seconds_without_progress[5m])) > 90
          for: 6m
          labels:
            severity: critical
          annotations:
            summary: A worker delivers nothing. Its log says what the brokers answer.
        - alert: ReadgateBrokersSilent
          # A restart resets this gauge too.
          expr: min by (job) (min_over_time(readgate_brokers_answer[2m])) == 0
          for: 3m
          labels:
            severity: critical
          annotations:
            summary: The brokers do not answer a worker.
        - alert: ReadgateOffsetReset
          # A reset at start comes before the first scrape, and shows no increase.
          expr: |
            (readgate_offset_resets_total > readgate_offset_resets_total offset 15m)
              or (readgate_offset_resets_total > 0 unless readgate_offset_resets_total offset 15m)
          labels:
            severity: warning
          annotations:
            summary: An offset was given up ({{ $labels.cause }}). Records may be missed or repeated.
        - alert: ReadgateFallingBehind
          # More than ten minutes of work at the present speed.
          expr: sum by (job) (readgate_lag) > 600 * sum by (job) (rate(readgate_documents_total[10m])) + 1000
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: The backlog is long. Add workers before the input's retention runs out.
        - alert: ReadgateDeadLetters
          expr: |
            sum by (job) (rate(readgate_documents_total{route="dead_letter"}[10m]))
              > 0.05 * sum by (job) (rate(readgate_documents_total[10m]))
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Over 5% of records are dead letters. A crawler may have changed its format.
        - alert: ReadgateRejectsNearlyAll
          expr: |
            sum by (job) (rate(readgate_documents_total{route="unreadable"}[30m]))
              > 0.9 * sum by (job) (rate(readgate_documents_total[30m]))
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: Over 90% of documents are unreadable. Check the threshold and the text field.
        - alert: ReadgateRepeatedFailures
          expr: sum by (job, kind) (increase(readgate_failures_total[15m])) > 10
          labels:
            severity: warning
          annotations:
            summary: Workers keep recovering from failures of kind {{ $labels.kind }}.
