"""What happened: entries, the rules that decide them, and their storage."""
