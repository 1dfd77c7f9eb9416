"""The commanders: built-in players for a match, who know only what they have seen."""
