"""The main screen, which shows one board at a time. `screen.py` holds the other parts, and has the keys."""
