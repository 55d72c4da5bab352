"""Reads of standings, boards and events. Only `leagues.assign` writes."""
