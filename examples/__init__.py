"""Programs that use ranktop."""
