# Anki sync, for a proxy on this machine such as nginx.conf. Set LOREBOUND_SYNC_URL in .env, and run:
#   docker compose -f compose.yaml -f compose.sync.yaml up -d
services:
  lorebound:
    environment:
      LOREBOUND_SYNC_HOST: 0.0.0.0
      LOREBOUND_SYNC_PORT: 8090
    ports:
      - 127.0.0.1:8090:8090
