"""The game's numbers, for the catalogue."""

from ledger.core.canonical import Json
from ledger.systems.caerbannog import advancement, afflictions, creation, derived, progress, skills, social


def tables() -> Json:
    return {
        "skills": {skill: {"category": skills.CATEGORY_OF[skill]} for skill in skills.SKILLS},
        "professions": {each: {"category": skills.CATEGORY_OF[each]} for each in skills.PROFESSIONS},
        "defences": {defence: {"kind": kind} for kind, group in skills.DEFENCES_OF.items() for defence in group},
        "die_of_level": skills.DIE_OF_LEVEL,
        "starting_health": creation.STARTING_HEALTH,
        "budgets": creation.BUDGETS,
        "conditions": [family._asdict() for family in afflictions.FAMILIES],
        "effects": {effect: preset._asdict() for effect, preset in afflictions.PRESETS.items()},
        "goal_recovery": social.RECOVERY,
        "advantage_needs": social.ADVANTAGE_NEEDS,
        "lifestyle_from_wealth": derived.LIFESTYLE_FROM_WEALTH,
        "progress_reasons": {
            reason: {"points": points, "for": "party" if reason in progress.PARTY_REASONS else "character"}
            for reason, points in progress.POINTS.items()
        },
        "xp_from_progress": [{"from": least, "xp": xp} for least, xp in progress.XP_FROM_POINTS.items()],
        "perk_from_progress": progress.PERK_FROM_POINTS,
        "advancements": {
            kind: {"first": first, "every": step} for kind, (first, step) in advancement.THRESHOLDS.items()
        },
    }
