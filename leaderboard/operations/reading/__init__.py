"""Reads of standings, boards and events. None of them writes."""
