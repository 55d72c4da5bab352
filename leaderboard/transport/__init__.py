"""URLs, connections, retries and subscriptions. It knows Redis, and nothing of how a board is stored."""
