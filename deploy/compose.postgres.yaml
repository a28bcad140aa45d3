# The bot and PostgreSQL. Settings, and POSTGRES_PASSWORD, come from .env in this folder.
name: lorebound

services:
  lorebound:
    extends:
      file: compose.yaml
      service: lorebound
    environment:
      LOREBOUND_DATABASE_URL: postgresql://lorebound:${POSTGRES_PASSWORD:?set it in .env}@postgres/lorebound
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: lorebound
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lorebound]
      interval: 5s
      retries: 12
    restart: unless-stopped
    shm_size: 256m
    logging:
      driver: local

volumes:
  data:
  postgres:
