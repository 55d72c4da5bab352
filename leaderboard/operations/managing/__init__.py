"""A board's own life: its rules, freezes, expiry, repair and ended seasons."""
