"""Runs the command line in the test's own process, which spares a second of imports each time."""

import json
from typing import NamedTuple

from api.cli import main


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def values(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def rows(self):
        """Its lines, with one space between the cells of a table."""
        return [" ".join(line.split()) for line in self.out.splitlines()]


class Cli:
    def __init__(self, capture, *place):
        self._capture, self._place = capture, place

    def at(self, *place):
        return Cli(self._capture, *place)

    def through(self, client):
        return self.at("--url", client.server.url, "--token", client.token)

    def run(self, *arguments):
        self._capture.readouterr()
        try:
            main([str(each) for each in (*arguments, *self._place)])
        except SystemExit as stopped:
            return Ran(stopped.code, *self._capture.readouterr())
        raise AssertionError("it gave no exit code")

    def __call__(self, *arguments):
        ran = self.run(*arguments)
        assert ran.code == 0, ran.err
        return ran

    def json(self, *arguments):
        [value] = self(*arguments, "--json").values
        return value

    def fails(self, code, *arguments):
        ran = self.run(*arguments)
        assert ran.code == code, ran
        return ran.err
