"""A question about a long campaign costs a small part of replaying it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from api.application import campaigns, commands
from api.application.auth import ADMIN
from api.application.context import RequestContext
from api.application.deciding import CommandRequest
from api.application.service import Service
from benchmarks.bench import Bench, Figure, in_turns, ratio
from benchmarks.long_campaign import cut_down
from benchmarks.pages import open_page
from benchmarks.replaying import replay
from projections.read_models import PROJECTIONS

_FOR_ASKING = ("events", "series", "clock")
_COMMANDS = 1_024


def measure(bench: Bench) -> Iterator[Figure]:
    campaign = bench.long
    questions = {
        "a campaign's totals by character": partial(campaign.get, "totals", measure="damage_taken", by="character"),
        "a thinned series": partial(campaign.get, "characters/antonio/series", field="health.endurance.current"),
        "the charts page": partial(open_page, campaign, "/charts"),
        "the totals page, with the records": partial(open_page, campaign, "/totals"),
    }
    with Service(bench.server.db) as service:
        stream = service.store.campaign(campaign.id)
        assert stream
        *asked, replayed = in_turns(3, 1, *questions.values(), partial(replay, stream))
    for index, (question, took) in enumerate(zip(questions, asked, strict=True)):
        yield ratio(
            f"{question} at {campaign.size:,} entries, against a full replay",
            0.05 if index < 3 else None,
            took,
            replayed,
        )
    yield bench.long_against_short("a page of events", 2, lambda each: each.get("events", order="desc"), rounds=30)
    yield bench.long_against_short(
        "a page of one character's damage",
        2,
        lambda each: each.get("events", type="caerbannog.damage_taken", character="antonio", limit=20),
        rounds=30,
    )
    yield _cost_to_a_command(bench)


def _cost_to_a_command(bench: Bench) -> Figure:
    """With no server, so none of a request's other work thins the difference out."""
    others = [each for each in PROJECTIONS if each.name not in _FOR_ASKING]
    with Service(bench.new_database()) as new, Service(bench.new_database(), projections=others) as old:
        times = in_turns(15, 1, *map(_playing, (new, old)))
    measure = "a command with all projections, against one without the events, the series and the clock"
    return ratio(measure, 1.15, *(each / _COMMANDS for each in times))


def _playing(service: Service) -> Callable[[], None]:
    founded = campaigns.create(service, ADMIN, {"name": "Benchmark", "system": "caerbannog"})
    context, sent = RequestContext.to(founded["id"], service, ADMIN), cut_down(seed=0)

    def play() -> None:
        for command in islice(sent, _COMMANDS):
            commands.execute(context.renewed(), CommandRequest([command]))
        context.renewed().reader().catch_up(*service.runner.projections)  # waits for the work behind the writes

    return play
