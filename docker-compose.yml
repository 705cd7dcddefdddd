# An office with a container for each service. `docker compose up` prints the link to open.
# docs/operations.md lists the variables, which can also be set in a file named .env.

name: wuphf

x-build: &build
  context: .
  dockerfile: deploy/Dockerfile
  target: office
  args:
    PYTHON_IMAGE: ${WUPHF_PYTHON_IMAGE:-python:3.13.11-slim}
    NODE_IMAGE: ${WUPHF_NODE_IMAGE:-node:24.13.0-slim}

x-settings: &settings
  WUPHF_WEB_PORT: ${WUPHF_WEB_PORT:-7891}
  WUPHF_WEB_URL: http://proxy:${WUPHF_WEB_PORT:-7891}
  WUPHF_OPENSEARCH_URL: http://opensearch:9200
  # These two give way to config.json. A key alone chooses its provider.
  WUPHF_DEFAULT_PROVIDER: ${ANTHROPIC_API_KEY:+claude-code} ${CLAUDE_CODE_OAUTH_TOKEN:+claude-code} ${OPENAI_API_KEY:+codex}
  WUPHF_DEFAULT_OLLAMA_BASE_URL: http://host.docker.internal:11434/v1
  # A variable without a value is passed on only if it is set.
  WUPHF_PACK:
  WUPHF_PROVIDER:
  WUPHF_LLM_PROVIDER:
  WUPHF_COLLAB:
  WUPHF_ONE_ON_ONE:
  WUPHF_OPUS_CEO:
  WUPHF_UNSAFE:
  WUPHF_MEMORY_BACKEND:
  WUPHF_TIME_ZONE:
  WUPHF_CLAUDE_MODEL:
  WUPHF_CODEX_MODEL:
  WUPHF_CODEX_BASE_URL:
  WUPHF_OPENCODE_MODEL:
  WUPHF_OPENCODE_BASE_URL:
  WUPHF_ANTHROPIC_MODEL:
  WUPHF_ANTHROPIC_BASE_URL:
  WUPHF_OLLAMA_MODEL:
  WUPHF_OLLAMA_BASE_URL:
  WUPHF_OPENCLAW_HTTP_MODEL:
  WUPHF_OPENCLAW_HTTP_BASE_URL:
  WUPHF_HERMES_AGENT_MODEL:
  WUPHF_HERMES_AGENT_BASE_URL:
  WUPHF_BACKGROUND_PROVIDER:
  WUPHF_BACKGROUND_MODEL:
  WUPHF_MAX_CONCURRENT_AGENTS:
  WUPHF_MAX_STEPS:
  WUPHF_TURN_TIMEOUT:
  WUPHF_TURN_CONTEXT_TOKENS:
  WUPHF_DAILY_BUDGET_USD:
  WUPHF_DAILY_BUDGET_TOKENS:
  WUPHF_SEARXNG_URL:
  WUPHF_ACTION_PROVIDER:
  WUPHF_ONE_API_KEY:
  WUPHF_COMPOSIO_API_KEY:
  WUPHF_ENTITY_BRIEF_THRESHOLD:
  WUPHF_PLAYBOOK_SYNTHESIS_THRESHOLD:
  WUPHF_EXTRACTION_CHUNK:
  WUPHF_LINT_CRON:
  WUPHF_EMBEDDING_MODEL:
  WUPHF_EMBEDDING_FILE:
  WUPHF_MODEL_CACHE: /office/models
  WUPHF_LOOKUP_SECONDS:
  WUPHF_ARCHIVE_AFTER_DAYS:
  WUPHF_REQUESTS_PER_SECOND:
  WUPHF_REQUESTS_AT_ONCE:
  WUPHF_CHAT_BACKLOG:
  WUPHF_LOG_LEVEL:
  OTEL_EXPORTER_OTLP_ENDPOINT:
  OTEL_EXPORTER_OTLP_HEADERS:
  WUPHF_DRAIN_SECONDS: 25
  WUPHF_HEARTBEAT_FILE: /tmp/heartbeat

# Only for the service that calls models.
x-model: &model
  ANTHROPIC_API_KEY:
  ANTHROPIC_BASE_URL:
  CLAUDE_CODE_OAUTH_TOKEN:
  OPENAI_API_KEY:
  OPENCLAW_GATEWAY_TOKEN:
  WUPHF_CODEX_API_KEY:
  WUPHF_OPENCODE_API_KEY:
  WUPHF_ANTHROPIC_API_KEY:
  WUPHF_OLLAMA_API_KEY:
  WUPHF_OPENCLAW_HTTP_API_KEY:
  WUPHF_HERMES_AGENT_API_KEY:
  WUPHF_MAX_CONCURRENT_JOBS:
  WUPHF_WORKTREE_PATH: /worktrees

x-checked: &checked
  interval: 5s
  timeout: 5s
  retries: 3
  start_period: 3m

x-container: &container
  restart: unless-stopped
  networks: [servers]
  logging:
    driver: local

x-server: &server
  <<: *container
  # Their start-up lines would push the link off the screen. `docker compose logs` has them.
  attach: false

x-service: &service
  <<: *container
  image: wuphf-office
  pull_policy: never
  init: true
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  environment: *settings
  volumes:
    - home:/office
    - settings:/office/run/settings:ro
  # Services wait for a server by themselves, so they need only their secrets to start.
  # The rest is there for the order in which they stop.
  depends_on: &after-setup
    setup:
      condition: service_completed_successfully
    nats:
      condition: service_started
  healthcheck:
    <<: *checked
    test: find /tmp/heartbeat -newermt '15 seconds ago' | grep -q .

x-with-model: &with-model
  image: wuphf-runner
  build:
    <<: *build
    target: runner
  networks: [servers, outside]
  extra_hosts: [host.docker.internal:host-gateway]

services:
  setup:
    <<: *container
    restart: "no"
    image: wuphf-office
    pull_policy: never
    build: *build
    command:
      - wuphf
      - compose-setup
      - --nats-folder=/nats
      - --first-postgres-url=postgresql://wuphf:replaced-by-setup@postgres:5432/wuphf
    volumes:
      - home:/office
      - settings:/office/run/settings
      - nats:/nats
    depends_on:
      postgres:
        condition: service_healthy

  proxy:
    <<: *container
    image: wuphf-proxy
    pull_policy: never
    build:
      <<: *build
      target: proxy
    init: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    environment:
      WUPHF_WEB_PORT: ${WUPHF_WEB_PORT:-7891}
    networks: [servers, published]
    ports:
      - 127.0.0.1:${WUPHF_WEB_PORT:-7891}:${WUPHF_WEB_PORT:-7891}
    # It warns of every place that no broker fills.
    attach: false
    healthcheck:
      <<: *checked
      test: python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$$WUPHF_WEB_PORT/api/ready')"

  broker:
    <<: *service
    command: python -m wuphf_broker
    environment:
      <<: *settings
      WUPHF_WEB_HOST: 0.0.0.0
      WUPHF_ALLOWED_HOSTS: proxy ${WUPHF_ALLOWED_HOSTS:-}
      WUPHF_METRICS_TOKEN:
      WUPHF_ANNOUNCE_URL: http://localhost:${WUPHF_WEB_PORT:-7891}
    networks: [servers, outside]
    depends_on:
      <<: *after-setup
      wiki-writer:
        condition: service_started
    healthcheck:
      <<: *checked
      test: python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$$WUPHF_WEB_PORT/api/ready')"

  wiki-writer:
    <<: *service
    command: python -m wuphf_wiki_writer
    # The second waits on a lock in the volume, and takes over when the first one ends.
    scale: 2
    # To push to the mirror.
    networks: [servers, outside]

  projector:
    <<: *service
    command: python -m wuphf_projector
    # To fetch the embedding model.
    networks: [servers, outside]

  extractor:
    <<: *service
    command: python -m wuphf_extractor

  synthesizer:
    <<: *service
    command: python -m wuphf_synthesizer

  linter:
    <<: *service
    command: python -m wuphf_linter

  skill-scanner:
    <<: *service
    command: python -m wuphf_skill_scanner

  bridge:
    <<: *service
    command: python -m wuphf_bridge
    environment:
      <<: *settings
      WUPHF_TELEGRAM_BOT_TOKEN:
      WUPHF_TELEGRAM_API_URL:
      WUPHF_OPENCLAW_GATEWAY_URL:
      WUPHF_OPENCLAW_TOKEN:
      OPENCLAW_GATEWAY_TOKEN:
    networks: [servers, outside]
    extra_hosts: [host.docker.internal:host-gateway]

  agent-runner:
    <<: [*with-model, *service]
    command: python -m wuphf_agent_runner
    environment:
      <<: [*settings, *model]
    # Not the home: agents reach neither the owner's token nor the wiki's files.
    volumes:
      - settings:/office/run/settings:ro
      - agent-logins:/home/wuphf
      - worktrees:/worktrees
    depends_on:
      <<: *after-setup
      broker:
        condition: service_started
      proxy:
        condition: service_started

  # The `wuphf` command, as in: docker compose run --rm cli doctor
  cli:
    <<: *with-model
    pull_policy: never
    profiles: [cli]
    entrypoint: [wuphf]
    environment:
      <<: [*settings, *model]
      WUPHF_PUBLISHED_NATS: 127.0.0.1:${WUPHF_NATS_PORT:-4222}
      WUPHF_ANNOUNCE_URL: http://localhost:${WUPHF_WEB_PORT:-7891}
    volumes:
      - home:/office
      - settings:/office/run/settings:ro
      - agent-logins:/home/wuphf

  nats:
    <<: *server
    image: ${WUPHF_NATS_IMAGE:-nats:2.10.29-alpine}
    # The owner of the volume, in which the set-up has written the configuration.
    user: "1000:1000"
    command: --config /nats/nats.conf --http_port 8222
    volumes:
      - nats:/nats
    networks: [servers, published]
    ports:
      - 127.0.0.1:${WUPHF_NATS_PORT:-4222}:4222
    depends_on:
      setup:
        condition: service_completed_successfully
    healthcheck:
      <<: *checked
      test: wget --quiet --output-document /dev/null http://127.0.0.1:8222/healthz

  postgres:
    <<: *server
    image: ${WUPHF_POSTGRES_IMAGE:-pgvector/pgvector:0.8.2-pg18-trixie}
    # A recycled segment of the log would keep what a purge has erased.
    command: -c wal_recycle=off
    environment:
      POSTGRES_USER: wuphf
      POSTGRES_PASSWORD: replaced-by-setup
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *checked
      # Over TCP, because the server that creates the database listens only on a socket.
      test: pg_isready --host 127.0.0.1 --username wuphf

  opensearch:
    <<: *server
    image: ${WUPHF_OPENSEARCH_IMAGE:-opensearchproject/opensearch:3.5.0}
    environment:
      discovery.type: single-node
      cluster.routing.allocation.disk.threshold_enabled: "false"
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms512m -Xmx512m
    volumes:
      - opensearch:/usr/share/opensearch/data
    healthcheck:
      <<: *checked
      test: curl --silent --fail http://127.0.0.1:9200/_cluster/health

networks:
  servers:
    internal: true
  outside:
  # Docker publishes no port of an internal network.
  published:

volumes:
  home:
  settings:
  agent-logins:
  worktrees:
  nats:
  postgres:
  opensearch:
