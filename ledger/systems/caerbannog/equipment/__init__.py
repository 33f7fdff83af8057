"""Equipment: the catalogue, what characters hold, money, wear, crafting and starting kits."""

from ledger.systems.caerbannog.equipment import inventory, kits, purse, trade, wear, workshop

__all__ = ["inventory", "kits", "purse", "trade", "wear", "workshop"]
