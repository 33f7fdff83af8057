"""Tests wait for what they need to happen, and never for a length of time."""

import sqlite3
import time
from contextlib import closing

import psycopg

PATIENCE = 180  # seconds; only a test that has already failed waits this long


def wait_until(happened, pause=0.005):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := happened()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(pause)
    return outcome


def catch_writing(db, unless):
    """Returns True as soon as a transaction is seen writing, or False if the writers finish unseen."""
    if db.startswith("postgresql://"):
        connection, is_writing = psycopg.connect(db, autocommit=True), _postgresql_is_writing
    else:
        connection, is_writing = sqlite3.connect(db, timeout=0, isolation_level=None), _sqlite_is_writing
    with closing(connection):
        return wait_until(lambda: "caught" if is_writing(connection) else unless(), pause=0.0005) == "caught"


def _postgresql_is_writing(connection):
    sql = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND backend_xid IS NOT NULL"
    return connection.execute(sql).fetchall()


def _sqlite_is_writing(connection):
    try:
        connection.executescript("BEGIN IMMEDIATE; ROLLBACK")
    except sqlite3.OperationalError:
        return True
    return False
