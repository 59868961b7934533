# For `promtool test rules`: the alerts whose logic is more than a threshold.
rule_files: [alerts.yaml]

tests:
  - name: roles that are gone altogether
    alert_rule_test:
      - alertname: SluiceNoWorker
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No worker has a partition, so no purchase is decided and no hold expires.
      - alertname: SluiceNoReconciler
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No reconciler leads, so a closed gate would stay closed.

  - name: a sold-out sale with a standby reconciler
    interval: 15s
    input_series:
      - { series: 'sluice_reconciler_leader{instance="a"}', values: 1x20 }
      - { series: 'sluice_reconciler_leader{instance="b"}', values: 0x20 }
      - { series: 'sluice_requests_total{outcome="sold_out"}', values: 0+10000x20 }
      - { series: 'sluice_requests_total{outcome="unavailable"}', values: 0+10x20 }
    alert_rule_test:
      - { alertname: SluiceNoReconciler, eval_time: 4m }
      - { alertname: SluicePurchasesFailing, eval_time: 4m }

  - name: one request in ten fails
    interval: 15s
    input_series:
      - { series: 'sluice_requests_total{outcome="queued"}', values: 0+90x20 }
      - { series: 'sluice_requests_total{outcome="outcome_unknown"}', values: 0+10x20 }
    alert_rule_test:
      - alertname: SluicePurchasesFailing
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: More than 1% of requests get 503. }
