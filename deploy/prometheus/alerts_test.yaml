rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: cairn_workers, values: "1 1 0x10"}
      - {series: 'cairn_pending_items{class="8"}', values: "5x12"}
      - {series: cairn_postgres_up, values: "1x12"}
    alert_rule_test:
      - {eval_time: 4m, alertname: CairnNoWorker, exp_alerts: []}
      - {eval_time: 10m, alertname: CairnAPIDown, exp_alerts: []}
      - eval_time: 10m
        alertname: CairnNoWorker
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "Work is pending and no worker is alive."}
