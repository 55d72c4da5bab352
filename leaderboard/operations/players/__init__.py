"""What happens to a player other than a score: profiles, bans, renames and erasure."""
