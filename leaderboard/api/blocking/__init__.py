# Generated from ../aio/__init__.py by `make format`. Edit that file, not this one.
"""The public classes for blocking code."""
