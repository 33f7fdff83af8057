"""Runs each module here that has `measure(bench)`, on both databases, and prints a Markdown table."""

import os
import pkgutil
import platform
import sys
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from uuid import uuid4

import typer

import benchmarks
from benchmarks.bench import Bench, Figure
from tests.support.postgres import HOW_TO_GET_IT, Postgres, find_programs
from tests.support.server import Server


def main(
    only: Annotated[list[str] | None, typer.Argument(help="Modules to run. By default, all but `million`.")] = None,
    entries: Annotated[int, typer.Option(min=2_000, help="The size of the long campaign.")] = 100_000,
    sqlite: bool = True,
    postgres: bool = True,
) -> None:
    found = (each.name for each in pkgutil.iter_modules(benchmarks.__path__))
    names = only or [name for name in found if name not in ("__main__", "million")]
    modules = [module for name in names if hasattr(module := import_module(f"benchmarks.{name}"), "measure")]
    figures: dict[str, dict[str, Figure]] = {}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="ledger-bench-")))
        databases: dict[str, Callable[[], str]] = {}
        if sqlite:
            databases["SQLite"] = lambda: str(folder / f"{uuid4()}.db")
        if postgres and (programs := find_programs()):
            databases["PostgreSQL"] = stack.enter_context(Postgres(programs, durable=True)).new_database
        elif postgres:
            print(HOW_TO_GET_IT, file=sys.stderr)
        for database, new_database in databases.items():
            with (
                Server(new_database(), LEDGER_BACKUPS_KEPT="0") as server,
                Bench(server, folder, entries, new_database) as bench,
            ):
                measured = [_shown(database, figure) for module in modules for figure in module.measure(bench)]
                for figure in (*measured, bench.memory()):
                    figures.setdefault(figure.measure, {})[database] = figure
    print(f"\nPython {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    print(f"| measure | goal | {' | '.join(databases)} |\n|---|---|{'---|' * len(databases)}")
    for measure, row in figures.items():
        goals = "; ".join(dict.fromkeys(figure.goal for figure in row.values()))
        print(f"| {measure} | {goals} | {' | '.join(str(row.get(database, '')) for database in databases)} |")
    if not all(figure.is_met for row in figures.values() for figure in row.values()):
        raise typer.Exit(1)


def _shown(database: str, figure: Figure) -> Figure:
    print(f"{database}: {figure.measure}: {figure}", file=sys.stderr)
    return figure


typer.run(main)
