"""Rules, seasons, results, events and errors. Nothing here does any I/O."""
