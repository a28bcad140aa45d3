# From the repository's root: docker build -f deploy/Dockerfile -t lorebound .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/lorebound \
    && /opt/lorebound/bin/pip install --no-cache-dir -c deploy/constraints.txt '.[optimizer]'

FROM python:3.11-slim-bookworm
# The fonts let charts show Chinese, Japanese and Korean names.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin lorebound \
    && install -d -o lorebound -g lorebound -m 700 /data
COPY --from=build /opt/lorebound /opt/lorebound
ENV PATH=/opt/lorebound/bin:$PATH \
    LOREBOUND_DATA_DIR=/data \
    LOREBOUND_MONITOR_PORT=9464
USER 10001:10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['LOREBOUND_MONITOR_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["lorebound"]
CMD ["serve"]
