import os


def check_generated(file, content):
    """`make generate` writes such files; any other run only compares."""
    if os.environ.get("GENERATE"):
        file.write_text(content)
    assert file.read_text() == content, f"{file.name} is out of date. Run `make generate`."
