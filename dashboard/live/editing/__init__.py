"""What --edit does, apart from its keys."""
