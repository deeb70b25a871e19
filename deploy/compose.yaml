# Forewarn on PostgreSQL and Redis. docs/deployment.md says what to put in deploy/.env.
name: forewarn

x-forewarn: &forewarn
  image: forewarn
  pull_policy: never
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["home:/var/lib/forewarn"]
  environment:
    DATABASE_URL: postgres://forewarn:${POSTGRES_PASSWORD:?}@postgres:5432/forewarn
    REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
    FOREWARN_URL: ${FOREWARN_URL:?the address that people use}
    FOREWARN_TIME_ZONE: ${FOREWARN_TIME_ZONE:?a name such as Australia/Melbourne}
    EMAIL_URL: ${EMAIL_URL:-}
    FOREWARN_FROM_EMAIL: ${FOREWARN_FROM_EMAIL:-}
    CELERY_SKIP_CHECKS: "1"

x-running: &running
  <<: *forewarn
  restart: unless-stopped
  depends_on:
    init: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  init:
    <<: *forewarn
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: forewarn init
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *running
    command: >-
      gunicorn config.wsgi --bind=0.0.0.0:8000 --workers=${WEB_WORKERS:-4} --threads=4 --preload
      --graceful-timeout=5 --no-control-socket --log-level=warning
    # Only for the proxy on this host, whose X-Forwarded headers are believed.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/healthz")

  scores:
    <<: *running
    command: >-
      celery --quiet --app=config worker --pool=solo --without-gossip --without-mingle
      --queues=forewarn-scores

  jobs:
    <<: *running
    command: >-
      celery --quiet --app=config worker --pool=solo --without-gossip --without-mingle
      --queues=forewarn-jobs

  studies:
    <<: *running
    command: >-
      celery --quiet --app=config worker --pool=solo --without-gossip --without-mingle
      --queues=forewarn-studies

  scheduler:
    <<: *running
    command: celery --quiet --app=config beat

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: forewarn
      POSTGRES_DB: forewarn
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # By TCP, as the server that the image starts to make the database has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=forewarn]
      interval: 5s
      retries: 24

  # It keeps nothing on disk: the database knows all the work that is owed.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]

volumes:
  home:
  database:
