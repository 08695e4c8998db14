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
  # Two APIs report the same webhook. It fails for 20 minutes, is paused, and later overflows. Another fails briefly.
  - interval: 1m
    input_series:
      - {series: 'cairn_webhook_failing{webhook="site", instance="a"}', values: "1x20 0x20"}
      - {series: 'cairn_webhook_failing{webhook="site", instance="b"}', values: "1x20 0x20"}
      - {series: 'cairn_webhook_failing{webhook="brief", instance="a"}', values: "0x10 1x8 0x20"}
      - {series: 'cairn_webhook_paused{webhook="site", instance="a"}', values: "0x20 1x20"}
      - {series: 'cairn_webhook_dropped_events_total{webhook="site", instance="a"}', values: "0x30 1+1x10"}
    alert_rule_test:
      - {eval_time: 10m, alertname: CairnWebhookFailing, exp_alerts: []}
      - eval_time: 18m
        alertname: CairnWebhookFailing
        exp_alerts:
          - exp_labels: {severity: ticket, webhook: site}
            exp_annotations: {summary: "The calls of the webhook site fail. cairn webhooks list says why."}
      - {eval_time: 18m, alertname: CairnWebhookPaused, exp_alerts: []}
      - {eval_time: 25m, alertname: CairnWebhookFailing, exp_alerts: []}
      - eval_time: 25m
        alertname: CairnWebhookPaused
        exp_alerts:
          - exp_labels: {severity: ticket, webhook: site}
            exp_annotations: {summary: "The webhook site is paused until cairn webhooks resume is run."}
      - {eval_time: 25m, alertname: CairnWebhookLosingEvents, exp_alerts: []}
      - eval_time: 35m
        alertname: CairnWebhookLosingEvents
        exp_alerts:
          - exp_labels: {severity: page, webhook: site}
            exp_annotations: {summary: "The paused webhook site is full, and loses its oldest events."}
