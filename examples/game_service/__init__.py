"""The backend of a small mobile game. docs/backends.md is its guide."""
