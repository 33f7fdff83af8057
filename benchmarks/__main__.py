"""Runs each module here that has `measure(bench)`, on both databases, and prints a Markdown table."""

import os
import pkgutil
import platform
import sys
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

import benchmarks
from benchmarks.bench import Bench, Figure
from tests.support.postgres import HOW_TO_GET_IT, Postgres, find_programs
from tests.support.server import Server


def main(
    only: Annotated[list[str] | None, typer.Argument(help="Modules to run. By default, all.")] = None,
    entries: Annotated[int, typer.Option(min=2_000, help="The size of the long campaign.")] = 100_000,
    postgres: bool = True,
) -> None:
    names = only or [each.name for each in pkgutil.iter_modules(benchmarks.__path__) if each.name != "__main__"]
    modules = [module for name in names if hasattr(module := import_module(f"benchmarks.{name}"), "measure")]
    figures: dict[str, dict[str, Figure]] = {}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="ledger-bench-")))
        databases = {"SQLite": str(folder / "ledger.db")}
        if postgres and (programs := find_programs()):
            databases["PostgreSQL"] = stack.enter_context(Postgres(programs, durable=True)).new_database()
        elif postgres:
            print(HOW_TO_GET_IT, file=sys.stderr)
        for database, location in databases.items():
            with Server(location) as server, Bench(server, folder, entries) as bench:
                measured = [_shown(database, figure) for module in modules for figure in module.measure(bench)]
                for figure in (*measured, bench.memory()):
                    figures.setdefault(figure.measure, {})[database] = figure
    print(f"\nPython {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    print(f"| measure | goal | {' | '.join(databases)} |\n|---|---|{'---|' * len(databases)}")
    for measure, row in figures.items():
        print(f"| {measure} | {next(iter(row.values())).goal} | {' | '.join(map(str, row.values()))} |")
    if not all(figure.is_met for row in figures.values() for figure in row.values()):
        raise typer.Exit(1)


def _shown(database: str, figure: Figure) -> Figure:
    print(f"{database}: {figure.measure}: {figure}", file=sys.stderr)
    return figure


typer.run(main)
