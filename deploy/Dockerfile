# From the top of the checkout: docker build -f deploy/Dockerfile -t sporefield .
FROM python:3.11-slim AS build
WORKDIR /usr/src/sporefield
COPY pyproject.toml LICENSE ./
COPY server server
COPY client_js client_js
COPY client_web client_web
# The package's build hook fetches Node and bundles the page; neither reaches the final image.
RUN python -m venv /opt/sporefield \
    && /opt/sporefield/bin/pip install --no-cache-dir --constraint server/constraints.txt .
# Your own games: each package or wheel in deploy/games.
COPY deploy/games games
RUN find games -mindepth 1 -maxdepth 1 "(" -type d -o -name "*.whl" ")" \
    -exec /opt/sporefield/bin/pip install --no-cache-dir --constraint server/constraints.txt {} +

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/sporefield sporefield
COPY --from=build /opt/sporefield /opt/sporefield
ENV PATH=/opt/sporefield/bin:$PATH \
    SPOREFIELD_HOST=0.0.0.0 \
    SPOREFIELD_PORT=8000 \
    SPOREFIELD_DATA=/var/lib/sporefield/data \
    SPOREFIELD_LOG_FORMAT=json
USER 10001:10001
# Used only without SPOREFIELD_REDIS, for the private Redis and its data.
VOLUME /var/lib/sporefield
# Only the page. The API stays on loopback until SPOREFIELD_API_HOST says otherwise.
EXPOSE 8000
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['SPOREFIELD_PORT'])); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["sporefield"]
CMD ["serve"]
