groups:
  - name: cairn
    rules:
      - alert: CairnAPIDown
        expr: absent(cairn_postgres_up)
        for: 2m
        labels: {severity: page}
        annotations: {summary: "No Cairn API is being scraped. Check the process, and the scrape's key."}
      - alert: CairnPostgresDown
        expr: min(cairn_postgres_up) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "An API cannot reach Postgres, or finds it read-only. Run cairn doctor."}
      - alert: CairnRedisDown
        expr: min(cairn_redis_up) == 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Redis is unreachable or full. Submissions are kept, but nothing is solved."}
      - alert: CairnNoWorker
        expr: max(cairn_workers) == 0 and max(cairn_pending_items) > 0
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Work is pending and no worker is alive."}
      - alert: CairnBacklogOld
        expr: max(cairn_oldest_pending_seconds) > 1800
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "An item has waited for over half an hour. cairn status says why."}
      - alert: CairnWorkersDying
        expr: sum(increase(cairn_recoveries_total{kind="lapsed_lease"}[15m])) > 10
        labels: {severity: ticket}
        annotations: {summary: "Workers keep losing their leases. Check that their memory limit is at least --memory."}
      - alert: CairnJobsFailing
        expr: sum(increase(cairn_items_total{outcome="failed"}[15m])) > 100
        labels: {severity: ticket}
        annotations: {summary: "Many items fail. cairn items BATCH --state failed gives the reasons."}
      - alert: CairnWebhookFailing
        expr: max by (webhook) (cairn_webhook_failing) == 1
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "The calls of the webhook {{ $labels.webhook }} fail. cairn webhooks list says why."}
      - alert: CairnWebhookPaused
        expr: max by (webhook) (cairn_webhook_paused) == 1
        labels: {severity: ticket}
        annotations: {summary: "The webhook {{ $labels.webhook }} is paused until cairn webhooks resume is run."}
      - alert: CairnWebhookLosingEvents
        expr: max by (webhook) (increase(cairn_webhook_dropped_events_total[1h])) > 0
        labels: {severity: page}
        annotations: {summary: "The paused webhook {{ $labels.webhook }} is full, and loses its oldest events."}
