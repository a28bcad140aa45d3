# One container on SQLite. Settings come from .env in this folder.
name: lorebound

services:
  lorebound:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      LOREBOUND_DATA_DIR: /data
    volumes:
      - data:/data
    restart: unless-stopped
    init: true
    stop_grace_period: 45s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  data:
