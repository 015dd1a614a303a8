# SITE_DOMAIN=play.example.org docker compose -f deploy/compose.yaml up --build --detach
name: sporefield

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-node: &node
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  ulimits:
    nofile: 65536
  stop_grace_period: 60s
  networks: [inside, outbound]
  depends_on:
    valkey:
      condition: service_healthy
  environment:
    SPOREFIELD_REDIS: redis://valkey:6379
    SPOREFIELD_TRUSTED_PROXY: 172.29.71.2
    SPOREFIELD_METRICS_HOST: 0.0.0.0
    SPOREFIELD_METRICS_PORT: "9100"
    # These come from .env, for which site.env is the pattern. An empty one counts as not set.
    SPOREFIELD_TITLE: ${SPOREFIELD_TITLE:-}
    SPOREFIELD_GAMES: ${SPOREFIELD_GAMES:-}
    SPOREFIELD_JWT_SECRET: ${SPOREFIELD_JWT_SECRET:-}
    SPOREFIELD_JWT_KEYS: ${SPOREFIELD_JWT_KEYS:-}
    SPOREFIELD_JWT_ISSUER: ${SPOREFIELD_JWT_ISSUER:-}
    SPOREFIELD_JWT_AUDIENCE: ${SPOREFIELD_JWT_AUDIENCE:-}
    SPOREFIELD_SIGN_IN_URL: ${SPOREFIELD_SIGN_IN_URL:-}
    SPOREFIELD_HOME_URL: ${SPOREFIELD_HOME_URL:-}
    SPOREFIELD_SIGN_IN_SECONDS: ${SPOREFIELD_SIGN_IN_SECONDS:-}
    SPOREFIELD_GUESTS: ${SPOREFIELD_GUESTS:-}
    SPOREFIELD_API_PORT: ${SPOREFIELD_API_PORT:-}
    SPOREFIELD_API_KEY: ${SPOREFIELD_API_KEY:-}
    SPOREFIELD_WEBHOOK: ${SPOREFIELD_WEBHOOK:-}
    SPOREFIELD_WEBHOOK_SECRET: ${SPOREFIELD_WEBHOOK_SECRET:-}
    # No port of a node is published, so only containers on its networks, and this machine, reach the API.
    SPOREFIELD_API_HOST: ${SPOREFIELD_API_PORT:+0.0.0.0}

services:
  caddy:
    <<: *service
    image: caddy:2
    ports: ["80:80", "443:443", "443:443/udp"]
    ulimits:
      nofile: 262144
    environment:
      SITE_DOMAIN: ${SITE_DOMAIN:?Set SITE_DOMAIN to the public name of the site}
      SITE_NODES: node1:8000 node2:8000
      SITE_SOCKET_OPTION: stream_close_delay 1h
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      outside:
      inside:
        ipv4_address: 172.29.71.2

  node1: *node
  node2: *node

  valkey:
    <<: *service
    image: valkey/valkey:9
    command: >-
      valkey-server --appendonly yes --appendfsync always --save ""
      --maxmemory ${VALKEY_MEMORY:-1gb} --maxmemory-policy noeviction
    volumes:
      - games:/data
    networks: [inside]
    healthcheck:
      test: ["CMD", "valkey-cli", "-e", "ping"]
      interval: 2s
      retries: 30

networks:
  outside:
  # For the webhook and the keys of accounts. Caddy is not on it, so it reaches the nodes from its trusted address.
  outbound:
  # No route to or from the internet. Your back end and your Prometheus join it, for the API and the metrics.
  inside:
    internal: true
    ipam:
      config:
        - subnet: 172.29.71.0/24
          # Caddy's fixed address lies outside the range from which the others get theirs.
          ip_range: 172.29.71.128/25

volumes:
  certificates:
  games:
