"""The HTTP server: the spectators' page, its stream and the JSON API. Only a command that serves it imports it."""
