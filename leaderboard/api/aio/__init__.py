"""The public classes for asyncio code."""
