"""An import costs little more than its commands, and grows in step with its file."""

from collections.abc import Callable, Iterator
from random import Random
from statistics import median

from benchmarks.bench import Bench, Campaign, Figure, ratio, seconds
from ledger.domain.json_values import Json
from ledger.domain.limits import COMMANDS_IN_A_BATCH

ROLLS = 15_000
NAMES = ("Antonio", "Łucja", "Radomir", "Mirka")
_HEADER = "RollID,Episode,Time,Character,Type of Roll,D20?,Total Roll,Natural Roll,Crit?,Notes\n"


def measure(bench: Bench) -> Iterator[Figure]:
    sheet, long_sheet, commands = _sheet(ROLLS), _sheet(10 * ROLLS), _commands(ROLLS)

    def importing(content: bytes, rolls: int) -> float:
        return _timed(bench, lambda campaign: campaign.import_rolls("rolls-csv", content, rolls))

    def in_batches(campaign: Campaign) -> None:
        for start in range(0, ROLLS, COMMANDS_IN_A_BATCH):
            campaign.call("POST", "commands/batch", json={"commands": commands[start : start + COMMANDS_IN_A_BATCH]})

    # The long file is in the middle, so that the machine's other work falls alike on both sides of each ratio.
    before = [(importing(sheet, ROLLS), _timed(bench, in_batches)) for _ in range(2)]
    long = importing(long_sheet, 10 * ROLLS)
    pairs = [*before, *((importing(sheet, ROLLS), _timed(bench, in_batches)) for _ in range(2))]
    imported, batched = (median(times) for times in zip(*pairs, strict=True))
    yield ratio(f"importing a sheet of {ROLLS:,} rolls, against as many batched commands", 2, imported, batched)
    yield ratio(f"importing {10 * ROLLS:,} rolls, against {ROLLS:,}", 12, long, imported)
    campaign = bench.new_campaign("freeform")
    batch = campaign.import_rolls("rolls-csv", long_sheet, 10 * ROLLS)["batch"]
    void = {"type": "void", "batch": batch, "reason": "The wrong file"}
    voided = seconds(lambda: campaign.call("POST", "commands", json=void, timeout=None))
    campaign.wait_for_projections()  # their memory counts too
    yield ratio(f"voiding an import of {10 * ROLLS:,} rolls, against making it", None, voided, long)


def _timed(bench: Bench, fill: Callable[[Campaign], None]) -> float:
    campaign = bench.new_campaign("freeform")
    for name in NAMES:
        campaign.execute("freeform.create_character", name=name)
    elapsed = seconds(lambda: fill(campaign))
    campaign.wait_for_projections()  # whose work would blur the next figure
    return elapsed


def _faces(rolls: int) -> Iterator[tuple[int, int]]:
    random = Random(0)
    return enumerate(random.randint(1, 20) for _ in range(rolls))


def _sheet(rolls: int) -> bytes:
    rows = (
        f"{row},{row // 150},01:{row % 60:02}:00,{NAMES[row % 4]},Perception,Yes,{face + 3},{face},No,null\n"
        for row, face in _faces(rolls)
    )
    return (_HEADER + "".join(rows)).encode()


def _commands(rolls: int) -> list[Json]:
    """Plain rolls, which hold less than the imported ones do."""
    return [
        {"type": "roll", "character": "antonio", "label": "Perception", "expression": "1d20+3", "dice": [face]}
        for _, face in _faces(rolls)
    ]
