# Scrapes the pods of deploy/kubernetes, for the alerts and for KEDA. The key has the role read.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: cairn-api
    authorization: {credentials_file: /etc/prometheus/cairn.key}
    dns_sd_configs:
      - {names: [cairn-api-pods.cairn.svc.cluster.local], type: A, port: 8080}
  - job_name: cairn-worker
    dns_sd_configs:
      - {names: [cairn-pool-pods.cairn.svc.cluster.local], type: A, port: 8080}
