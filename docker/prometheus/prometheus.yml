global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: heatsink
    static_configs:
      - targets: ["node-1:8380", "node-2:8380", "node-3:8380"]
