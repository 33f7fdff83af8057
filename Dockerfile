FROM python:3.11-slim

WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY ledger ledger
COPY projections projections
COPY api api
RUN pip install --no-cache-dir --constraint constraints.txt .

RUN useradd --create-home --uid 10001 ledger
USER ledger
WORKDIR /home/ledger

EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["campaign-ledger", "serve", "--host", "0.0.0.0", "--port", "8000", "--workers", "2"]
