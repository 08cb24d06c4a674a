"""What the scenarios share: a fleet that is always taken down, and ways to watch it."""
