# Scrapes Cairn as the systemd units run it. The key has the role read.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: cairn-api
    authorization: {credentials_file: /etc/prometheus/cairn.key}
    static_configs:
      - targets: ["127.0.0.1:8080"]
  # Workers count the games that fail, and their share of the repairs. List each one.
  # Under Compose, use dns_sd_configs: [{names: [worker], type: A, port: 8080}].
  - job_name: cairn-worker
    static_configs:
      - targets: ["127.0.0.1:9201"]
