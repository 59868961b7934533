# docs/operate.md says what to do about each alert. The rules assume one deployment per Prometheus.
groups:
  - name: sluice
    rules:
      - alert: SluiceLedgerAlarm
        expr: sum(increase(sluice_alarms_total[15m])) > 0
        labels: { severity: critical }
        annotations:
          summary: A sale was paused because the ledger lost commits or does not add up.

      - alert: SluiceNoGateway
        expr: absent(sluice_connections)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No gateway is running.

      - alert: SluiceNoWorker
        expr: (sum(sluice_worker_partitions) or vector(0)) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No worker has a partition, so no purchase is decided and no hold expires.

      - alert: SluiceNoReconciler
        expr: (sum(sluice_reconciler_leader) or vector(0)) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No reconciler leads, so a closed gate would stay closed.

      - alert: SluiceGateClosed
        expr: max(sluice_closed_gates) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A gate has been closed for a minute, and its buyers get 503.

      - alert: SluiceBreakerOpen
        expr: max by (store) (avg_over_time(sluice_breaker_open[1m])) > 0.5
        labels: { severity: critical }
        annotations:
          summary: Gateways cannot use {{ $labels.store }}.

      - alert: SluicePurchasesFailing
        expr: >
          sum(rate(sluice_requests_total{outcome=~"unavailable|outcome_unknown"}[1m]))
          > 0.01 * sum(rate(sluice_requests_total[1m]))
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: More than 1% of requests get 503.

      - alert: SluiceClaimsWaiting
        expr: max(sluice_oldest_pending_claim_seconds) > 30
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: A buyer has waited over 30 s for a verdict.

      - alert: SluiceBacklog
        expr: sum(sluice_backlog_records) > 10000
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Workers are not keeping up with the commands topic.

      - alert: SluiceHoldsOverdue
        expr: sum(sluice_overdue_holds) > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Holds are past their deadline, and their units are not on sale again.

      - alert: SluiceEventsLate
        expr: max(sluice_event_lag_seconds) > 30
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: Events are over 30 s behind the ledger.

      - alert: SluiceDeadLetters
        expr: sum(increase(sluice_dead_letters_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A worker set aside a record that it could not use.

      - alert: SluiceWorkerTooOld
        expr: sum(sluice_newer_format_partitions) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A partition waits for a worker that can read a newer format.

      - alert: SluiceDrift
        expr: sum(increase(sluice_drift_found_total[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: An audit found that Redis or a counter disagreed with the reservations.

      - alert: SluiceAuditOverdue
        expr: min(sluice_last_audit_age_seconds) > 3 * 3600
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: No audit has finished for three hours.

      - alert: SluiceDatabasePoolExhausted
        expr: sluice_db_pool_waiting > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is waiting for PostgreSQL connections."

      - alert: SluiceHeapPressure
        expr: rate(sluice_jvm_gc_seconds_total[2m]) > 0.2
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} spends over a fifth of its time collecting garbage."
