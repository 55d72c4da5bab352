"""Keeps boards in step with files as they are saved, or with a pipe."""
