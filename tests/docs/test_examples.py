"""The docs' examples run.

Each `console` block of a page runs in one shell, against a new server with the demo. A line after `$ ` is a command,
continued by a trailing backslash or by lines after `> `; the rest is its output, where `...` stands for anything. The
shell starts in an empty folder, with `URL`, `ADMIN_TOKEN`, and the Caerbannog demo's `CAMPAIGN` (its URL) and `TOKEN`.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.forking import shimmed
from tests.support.programs import missing
from tests.support.server import ADMIN_TOKEN, ROOT, Server, environment

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
INSTALLED = Path(sys.executable).with_name("campaign-ledger")
END = "--- end of an example ---"


def examples(page):
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command = re.match(r"(.*\\\n)*.*\n(>( .*)?\n)*", example)[0]
            yield re.sub(r"^> ?", "", command, flags=re.MULTILINE), example[len(command) :]


def matches(expected, output):
    pattern = ".*".join(re.escape(" ".join(piece.split())) for piece in expected.split("..."))
    return re.fullmatch(pattern, " ".join(output.split()))


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_the_examples_give_what_the_page_shows(page, tmp_path):
    if not all(map(shutil.which, ("bash", "curl", "jq", "sqlite3"))):
        missing("The docs' examples need curl, jq and sqlite3. Get them with `apt install` or `brew install`.")
    with Server(str(tmp_path / "served.db"), "--demo") as server, shimmed(INSTALLED) as shims:
        token, campaign = re.search(r'Bearer (\S+)" (\S+)/characters/', server.output).groups()
        variables = {"URL": server.url, "ADMIN_TOKEN": ADMIN_TOKEN, "CAMPAIGN": campaign, "TOKEN": token}
        path = os.pathsep.join([shims, str(INSTALLED.parent), os.environ["PATH"]])
        (folder := tmp_path / "home").mkdir()
        shell = subprocess.run(
            ["bash", "-c", "".join(f"{command}echo '{END}'\n" for command, _ in examples(page))],
            env=environment(**variables, PATH=path, XDG_DATA_HOME=str(folder), no_proxy="127.0.0.1"),
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=180,
        )
    for (command, expected), output in zip(examples(page), shell.stdout.split(END)[:-1], strict=True):
        assert matches(expected, output), f"$ {command}{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
