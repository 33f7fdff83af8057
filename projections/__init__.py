"""What it means: sheets, views, history, game sessions, narration, and who may see which of them."""
