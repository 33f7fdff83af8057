from collections import Counter

from tests.soak.length import AT_LENGTH, SEED, TIMES


def pytest_terminal_summary(terminalreporter):
    """What each test counted with `record_property`, added up over its cases."""
    if not AT_LENGTH:
        return
    totals = {}
    for report in terminalreporter.stats.get("passed", []):
        if report.user_properties:
            totals.setdefault(report.head_line.partition("[")[0], Counter()).update(dict(report.user_properties))
    terminalreporter.section(f"make soak SOAK_TIMES={TIMES} SOAK_SEED={SEED}")
    for test, counts in totals.items():
        terminalreporter.line(f"{test}\n    {', '.join(f'{name}: {count:g}' for name, count in counts.items())}")
