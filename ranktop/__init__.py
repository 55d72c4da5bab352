"""The `ranktop` command."""
