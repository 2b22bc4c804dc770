# Two replicas, Redis and a proxy. The settings come from .env; see docs/replicas.md.
name: teletype-mcp

x-replica: &replica
  build: .
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  # These win over .env, which may have been written for a server outside a container.
  environment:
    TRANSPORT: http
    HOST: 0.0.0.0
    PORT: 4311
    REDIS_URL: redis://redis:6379
    TELETYPE_MCP_DATA_DIR: /data
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Longer than the slowest call, so that stopping never cuts a send in half.
  stop_grace_period: 60s
  networks: [front, state]
  depends_on:
    redis: { condition: service_healthy }

services:
  replica-a: *replica
  replica-b: *replica

  redis:
    image: redis:7.4-alpine
    restart: unless-stopped
    # The record of a send must be on disk before the send is made, and must never be evicted.
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    networks: [state]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

  proxy:
    image: nginxinc/nginx-unprivileged:stable-alpine
    restart: unless-stopped
    ports: ["127.0.0.1:4311:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    networks: [front]
    stop_grace_period: 60s
    # nginx looks the replicas up once, so it restarts when Compose replaces one.
    depends_on:
      replica-a: { condition: service_healthy, restart: true }
      replica-b: { condition: service_healthy, restart: true }

networks:
  front:
  state:
    internal: true

volumes:
  redis:
