"""Running a Redis or Valkey server of ranktop's own."""
