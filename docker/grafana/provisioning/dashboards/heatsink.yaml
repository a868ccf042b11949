apiVersion: 1
providers:
  - name: Heatsink
    type: file
    options:
      path: /etc/grafana/dashboards
