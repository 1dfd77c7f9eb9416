"""Apart from the players, so that planning can read it without loading numpy."""

# Raise this whenever a built-in player would play a seat differently. That makes every match
# against one stale.
OPPONENTS_VERSION = 1
