# POSTGRES_PASSWORD=... docker compose up --detach
services:
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_DB: ledger
      POSTGRES_USER: ledger
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that first sets up the volume answers only on its socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=ledger"]
      interval: 5s
      retries: 12

  ledger:
    build: .
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy
    environment:
      LEDGER_DB: postgresql://ledger@database/ledger
      # Not in the URL, where some characters of a password would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
      LEDGER_ADMIN_TOKEN: ${LEDGER_ADMIN_TOKEN:-}
    ports:
      - ${LEDGER_HOST:-127.0.0.1}:${LEDGER_PORT:-8000}:8000

volumes:
  database:
