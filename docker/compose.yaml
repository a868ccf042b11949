# Redis, three nodes, Prometheus and Grafana, on loopback. See docs/operations.md.
name: heatsink

x-node: &node
  image: heatsink
  pull_policy: never
  environment:
    HEATSINK_ORIGIN: redis://:${REDIS_PASSWORD:?choose one, as docs/operations.md shows}@redis:6379
    HEATSINK_ADMIN_TOKEN: ${HEATSINK_ADMIN_TOKEN:?choose one, as docs/operations.md shows}
  depends_on:
    redis:
      condition: service_healthy
  mem_limit: 768m
  read_only: true
  tmpfs: ["/tmp:exec"] # Netty unpacks its epoll library there
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s # a drain takes up to 27 s
  restart: unless-stopped

services:
  redis:
    image: redis:7.4-alpine
    command: [redis-server, --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
    restart: unless-stopped

  node-1:
    <<: *node
    build: # for all three
      context: ..
      dockerfile: docker/Dockerfile
    ports: ["127.0.0.1:6380:6380", "127.0.0.1:8380:8380"]
  node-2:
    <<: *node
    ports: ["127.0.0.1:6381:6380", "127.0.0.1:8381:8380"]
  node-3:
    <<: *node
    ports: ["127.0.0.1:6382:6380", "127.0.0.1:8382:8380"]

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes: ["./prometheus:/etc/prometheus:ro"]
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment: # anyone on this machine may look, and there is no account
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/heatsink.json
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped
