"""Draws the charts as lines of spans."""
