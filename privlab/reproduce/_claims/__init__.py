"""Each published claim, and the rule that judges it from a result table."""
