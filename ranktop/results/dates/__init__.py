"""Reads when each row happened, and orders and backdates the rows by that."""
