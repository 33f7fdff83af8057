"""The book's items, services and upgrades, read from `data/`, and an item made to a command's order."""

import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ledger.core.fields import Amount, Few, Name, Slug
from ledger.core.messages import Input, Model
from ledger.core.refusals import Refusal
from ledger.systems.caerbannog.gear import QUALITIES, Design, Item, Magic, Money, Quality, Upgrade

PRICE_FACTOR: dict[Quality | Magic, int] = {"average": 1, "good": 2, "masterwork": 5, "temporary": 10, "permanent": 100}
AMMUNITION_SURVIVES: dict[Quality, int] = {"average": 20, "good": 40, "masterwork": 60}  # shots in a hundred
RANGE_IN_SQUARES = {"adjacent": 1, "reach": 2, "near": 4, "medium": 16, "far": 50}


class Named(Model):
    en: str
    pl: str


class Listing(Named, Design):
    price_up_to: Money | None = None
    pieces: int = 1
    range: str | None = None
    reload: Literal["free", "move", "action", "action_and_move"] | None = None
    ammunition: str | None = None

    @property
    def design(self) -> Design:
        return Design(**self.model_dump(include=set(Design.model_fields)))


class Service(Named):
    wealth: int
    price: Money
    price_up_to: Money | None = None


class UpgradeListing(Named):
    fits: tuple[str, ...]
    needs: Literal["heavy", "two_handed_if_melee", "no_pavise"] | None = None


def _data(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "data" / f"{name}.toml").read_text(encoding="utf-8"))


ITEMS = {
    item_id: Listing(**fields, kind=kind)  # type: ignore[arg-type]
    for kind, items in (_data("arms") | _data("gear")).items()
    for item_id, fields in items.items()
}
SERVICES = {service: Service(**fields) for service, fields in _data("services").items()}
UPGRADES = {upgrade: UpgradeListing(**fields) for upgrade, fields in _data("upgrades").items()}


class CustomDesign(Design, Input):
    """The numbers of an item that the book does not have."""


class Order(Input):
    """An item to gain or to craft."""

    item: Slug = Field(description="A catalogue id, or with `custom` any id.")
    id: Slug | None = Field(None, description="What the character's sheet calls it. By default, `item`.")
    name: Name | None = None
    custom: CustomDesign | None = Field(None, description="Its numbers. Over a catalogue item, those that differ.")
    quality: Quality = "average"
    upgrades: Few[Upgrade] = Field([], description="One for a good item, and two for a masterwork.")
    quantity: Amount = 1


def listed(item_id: str) -> Listing:
    if item_id not in ITEMS:
        raise Refusal("not_in_catalogue", item=item_id)
    return ITEMS[item_id]


def made_to(order: Order) -> Item:
    design = Design() if order.custom and order.item not in ITEMS else listed(order.item).design
    if order.custom:
        design = design.but(**order.custom.model_dump(exclude_unset=True))
    design = design.but(group=(design.group or "melee") if design.kind == "weapon" else None)
    upgrades, allowed = tuple(dict.fromkeys(order.upgrades)), QUALITIES.index(order.quality)
    if len(order.upgrades) > min(allowed, len(upgrades)):
        raise Refusal("too_many_upgrades", quality=order.quality, allowed=allowed)
    for upgrade in upgrades:
        if not _fits(UPGRADES[upgrade], design, upgrades):
            raise Refusal("upgrade_does_not_fit", upgrade=upgrade, item=order.item)
    return Item(
        base=order.item if order.item in ITEMS else None,
        name=order.name,
        design=design,
        quantity=order.quantity,
        quality=order.quality,
        made=order.quality,
        upgrades=upgrades,
    )


def price_of_one(item: Item) -> Decimal:
    return Decimal(item.design.price) * PRICE_FACTOR[item.magic or item.quality]


def _fits(upgrade: UpgradeListing, design: Design, upgrades: tuple[Upgrade, ...]) -> bool:
    # A sturdy ranged weapon takes a melee weapon's upgrades too, and a contoured shield a thrown one's.
    counts_as = {design.group or design.kind, "sturdy" in upgrades and "melee", "contoured" in upgrades and "thrown"}
    needs_met = {
        None: True,
        "heavy": design.load > 0,
        "two_handed_if_melee": design.two_handed or design.group in ("crossbow", "firearm"),
        "no_pavise": design.proficiency < 3,
    }
    return bool(counts_as & set(upgrade.fits)) and needs_met[upgrade.needs]
