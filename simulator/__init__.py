"""Who scores what, and when: a race to watch, and a load to test with."""
