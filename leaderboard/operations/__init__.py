"""What each call does, written once, as coroutines over a board's context."""
