"""Ways to spoil the rows that can be made again, in SQL that both databases take."""

from ledger.store.schema import DISPOSABLE_TABLES

DAMAGE = [
    "UPDATE entry_index SET value = '77' WHERE term LIKE 'sheet:%:xp'",
    "UPDATE entry_index SET value = 'forgotten' WHERE term = 'text' AND number % 2 = 0",
    "DELETE FROM entry_index WHERE term IN ('sessions', 'type:void')",
    "DELETE FROM entry_index WHERE number % 3 = 0",
    "INSERT INTO entry_index SELECT DISTINCT campaign, 'type:void', 1, NULL FROM entry_index WHERE true "
    "ON CONFLICT DO NOTHING",
    "UPDATE index_seals SET seal = seal + 1",
    "UPDATE index_seals SET block = block + 1000 WHERE term = ''",
    "UPDATE snapshots SET state = substr(state, 1, 99)",
    "UPDATE shelf_pages SET content = substr(content, 2)",
    "UPDATE tallies SET content = substr(content, 1, 20)",
    *(f"DELETE FROM {table}" for table in DISPOSABLE_TABLES),
]
