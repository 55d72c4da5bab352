"""Generates made-up scores, for the demo and for load tests."""
