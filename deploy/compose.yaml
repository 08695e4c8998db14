# Postgres, Redis, the API and workers on one machine. See docs/operations.md.
name: cairn

x-cairn: &cairn
  image: cairn:dev
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 30s
  environment:
    CAIRN_DATABASE_URL: postgres://cairn:${POSTGRES_PASSWORD:?set it to the output of openssl rand -hex 16}@postgres/cairn
    CAIRN_REDIS_URL: redis://:${REDIS_PASSWORD:?set it to the output of openssl rand -hex 16}@redis:6379
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, wget, -qO-, "http://127.0.0.1:8080/readyz"]
    interval: 5s
    start_period: 20s

services:
  api:
    <<: *cairn
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [cairn-api, "--listen=:8080", --max-uploads=12]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["temporary:/tmp"] # for test sets: up to --max-archive for each of --max-uploads
    mem_limit: 4g

  worker:
    <<: *cairn
    pull_policy: never # the service api builds the image
    command: [cairn-worker, --memory=1GiB, "--listen=:8080"]
    mem_limit: 1g
    # These two are for --solver: a folder for the programs' copies, and a parent for the children that they leave.
    tmpfs: ["/tmp:exec,mode=1777"]
    init: true

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=256MB, -c, max_wal_size=4GB, -c, max_connections=300]
    shm_size: 256m
    environment:
      POSTGRES_USER: cairn
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, cairn]
      interval: 2s
      start_period: 30s

  # Redis needs no volume: whatever it loses is enqueued again from Postgres.
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory, 128mb, --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD:?}"]
    mem_limit: 256m
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s

volumes:
  postgres:
  temporary:
