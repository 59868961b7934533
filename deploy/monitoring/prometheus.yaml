# For deploy/compose.yaml, where a service's name resolves to all of its containers.
global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: sluice
    dns_sd_configs:
      - names: [gateway, worker, reconciler, admin]
        type: A
        port: 9090
        refresh_interval: 10s
