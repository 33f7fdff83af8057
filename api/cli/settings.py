"""The settings, for the verbs that open a database themselves."""

from api.adapters.backups.copies import database_file, uses_sqlite
from api.cli.failures import Exit, Failure
from api.settings import BadSetting, Settings


def settings_for(db: str | None, *, must_exist: bool = True) -> Settings:
    """The settings for that database. Opening one makes it, so a mistyped name is caught first."""
    try:
        settings = Settings.from_environment(db)
    except BadSetting as error:
        raise Failure(str(error)) from None
    if must_exist and uses_sqlite(settings) and not database_file(settings).is_file():
        raise Failure(f"There is no database at {settings.db}. Give --db, or --url and --token.", Exit.UNAVAILABLE)
    return settings
