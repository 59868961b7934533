# Sluice and its stores on one host, with one copy of each store. docs/operate.md has the steps.
name: sluice

x-stores: &stores
  SLUICE_REDIS_URL: redis://:${REDIS_PASSWORD:?make one with openssl rand -hex 24}@redis:6379
  SLUICE_KAFKA_BOOTSTRAP: kafka:9092

x-ledger: &ledger
  SLUICE_DATABASE_URL: postgres://sluice:${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}@postgres:5432/sluice

x-sluice: &sluice
  image: sluice:0.1.0
  pull_policy: never
  read_only: true
  # Netty and the Kafka client unpack native libraries here.
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 1g

x-role: &role
  <<: *sluice
  restart: unless-stopped
  stop_grace_period: 60s
  depends_on:
    migrate: { condition: service_completed_successfully }
  healthcheck:
    test:
      - CMD
      - bash
      - -c
      - exec 3<>/dev/tcp/127.0.0.1/9090 && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 && grep -q '^HTTP/1.. 200' <&3
    interval: 5s
    start_period: 60s

services:
  migrate:
    <<: *sluice
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [migrate]
    environment:
      <<: [*stores, *ledger]
    depends_on:
      redis: { condition: service_healthy }
      kafka: { condition: service_healthy }
      postgres: { condition: service_healthy }

  gateway:
    <<: *role
    command: [gateway]
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *stores
      SLUICE_SERVICE_KEY: ${SLUICE_SERVICE_KEY:?make one with openssl rand -hex 24}
      SLUICE_JWT_SECRET: ${SLUICE_JWT_SECRET:-}
      SLUICE_CORS_ORIGINS: ${SLUICE_CORS_ORIGINS:-}

  worker:
    <<: *role
    command: [worker]
    environment:
      <<: [*stores, *ledger]

  reconciler:
    <<: *role
    command: [reconciler]
    environment:
      <<: [*stores, *ledger]

  admin:
    <<: *role
    command: [admin]
    ports: ["127.0.0.1:8081:8081"]
    environment:
      <<: [*stores, *ledger]
      SLUICE_ADMIN_KEY: ${SLUICE_ADMIN_KEY:?make one with openssl rand -hex 24}
      SLUICE_VIEWER_KEY: ${SLUICE_VIEWER_KEY:-}

  redis:
    image: redis:7.4
    restart: unless-stopped
    command: [redis-server, /etc/redis.conf, --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["./redis.conf:/etc/redis.conf:ro", "redis:/data"]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      retries: 30

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: /opt/kafka/bin/kafka-topics.sh --bootstrap-server localhost:9092 --list
      interval: 60s
      timeout: 20s
      start_period: 90s
      start_interval: 2s

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=512MB, -c, max_wal_size=4GB]
    shm_size: 256m
    environment:
      POSTGRES_USER: sluice
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username sluice
      interval: 2s
      retries: 30

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:9091:9090"]
    volumes:
      - ./monitoring/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      # Read-only, with no account and so no default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboard.json
    volumes:
      - ./monitoring/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/sluice.yaml:ro
      - ./monitoring/dashboard.json:/etc/grafana/dashboard.json:ro

volumes:
  redis:
  kafka:
  postgres:
  prometheus:
