"""The rule systems that a campaign can use. Adding one takes its line here."""

from importlib import import_module

from projections.presentation import Presentation

SYSTEM_IDS = (
    "caerbannog",
    "planefate",
    "freeform",
)  # fmt: skip

SYSTEMS: dict[str, Presentation] = {each: import_module(f"{__name__}.{each}").PRESENTATION for each in SYSTEM_IDS}
