# Handover with its own PostgreSQL and Temporal. Settings come from .env; see docs/install.md.
name: handover

x-lasting: &lasting
  restart: unless-stopped
  logging:
    driver: local

x-handover: &handover
  <<: *lasting
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  # A worker finishes its calls to WeCom first, which may take twice WECOM_TIMEOUT.
  stop_grace_period: 45s

x-service: &service
  <<: *handover
  environment:
    DATABASE_URL: postgresql://handover:${HANDOVER_DB_PASSWORD:?set it in .env}@postgres/handover
    TEMPORAL_ADDRESS: temporal:7233
    TEMPORAL_NAMESPACE: ${TEMPORAL_NAMESPACE:-handover}
    TEMPORAL_UI_URL: ${TEMPORAL_UI_URL:-http://127.0.0.1:${TEMPORAL_UI_PORT:-8233}}
    WECOM_CORP_ID: ${WECOM_CORP_ID:?set it in .env}
    WECOM_AGENT_ID: ${WECOM_AGENT_ID:?set it in .env}
    WECOM_SECRET: ${WECOM_SECRET:?set it in .env}
    WECOM_APP_TOKEN: ${WECOM_APP_TOKEN:?set it in .env}
    WECOM_APP_AES_KEY: ${WECOM_APP_AES_KEY:?set it in .env}
    WECOM_CONTACTS_TOKEN: ${WECOM_CONTACTS_TOKEN:-}
    WECOM_CONTACTS_AES_KEY: ${WECOM_CONTACTS_AES_KEY:-}
    WECOM_API_URL: ${WECOM_API_URL:-}
    WECOM_TIMEOUT: ${WECOM_TIMEOUT:-}
    WECOM_THROTTLE_WAIT: ${WECOM_THROTTLE_WAIT:-}
    HANDOVER_PUBLIC_URL: ${HANDOVER_PUBLIC_URL:?set it in .env}
    HANDOVER_ADMIN_KEY: ${HANDOVER_ADMIN_KEY:-}
    HANDOVER_TRUSTED_PROXIES: ${HANDOVER_TRUSTED_PROXIES:-}
    LOG_LEVEL: ${LOG_LEVEL:-}
  depends_on:
    postgres: { condition: service_healthy }
    temporal-namespace: { condition: service_completed_successfully }

x-temporal-job: &temporal-job
  image: temporalio/admin-tools:1.31.2
  restart: on-failure:5
  entrypoint: [/bin/sh]
  volumes: ['./deploy/temporal:/scripts:ro']

services:
  api:
    <<: *service
    command: [handover, serve, --role, api]
    ports: ['${HANDOVER_LISTEN:-3000}:3000']

  worker:
    <<: *service
    command: [handover, serve, --role, worker]

  postgres:
    <<: *lasting
    image: postgres:16.10-bookworm
    # The detail of an error quotes the row, and so perhaps a customer's name.
    command: [postgres, -c, max_connections=300, -c, log_error_verbosity=terse]
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      HANDOVER_DB_PASSWORD: ${HANDOVER_DB_PASSWORD:?set it in .env}
      TEMPORAL_DB_PASSWORD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./deploy/databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    healthcheck:
      # Over TCP, because the server that runs the first start's script listens on its socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 5s
      start_period: 60s

  temporal-schema:
    <<: *temporal-job
    command: [/scripts/schema.sh]
    environment:
      SQL_PASSWORD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    <<: *lasting
    image: temporalio/server:1.31.2
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
      BIND_ON_IP: 0.0.0.0
      # It cannot be changed after the first start.
      NUM_HISTORY_SHARDS: 32
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/config/dynamicconfig/handover.yml
      LOG_LEVEL: warn
    volumes: ['./deploy/temporal/dynamic-config.yml:/etc/temporal/config/dynamicconfig/handover.yml:ro']
    healthcheck:
      test: [CMD, nc, -z, localhost, '7233']
      interval: 5s
      start_period: 60s
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  temporal-namespace:
    <<: *temporal-job
    command: [/scripts/namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: ${TEMPORAL_NAMESPACE:-handover}
    depends_on:
      temporal: { condition: service_healthy }

  temporal-ui:
    <<: *lasting
    image: temporalio/ui:2.52.0
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: ${TEMPORAL_NAMESPACE:-handover}
      # It is reached over plain HTTP, through an SSH tunnel.
      TEMPORAL_CSRF_COOKIE_INSECURE: 'true'
    # It has no sign-in, and it can terminate workflows.
    ports: ['127.0.0.1:${TEMPORAL_UI_PORT:-8233}:8080']
    healthcheck:
      test: [CMD, nc, -z, localhost, '8080']
      interval: 30s
    depends_on:
      temporal: { condition: service_healthy }

  simulator:
    <<: *handover
    profiles: [simulator]
    command: [handover, simulator, --host, 0.0.0.0, --callback-base, 'http://api:3000']
    # Its control API has no key.
    ports: ['127.0.0.1:4000:4000']
    healthcheck:
      test:
        [
          CMD,
          node,
          -e,
          "fetch('http://127.0.0.1:4000/simulator/').then(({ ok }) => process.exit(ok ? 0 : 1))",
        ]
      interval: 10s

volumes:
  postgres:
