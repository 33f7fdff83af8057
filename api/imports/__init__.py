"""Other tools' files, read into commands. Nothing here knows a campaign; `api.service.imports` gives the commands."""
