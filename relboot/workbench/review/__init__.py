"""How good the results are, from a person's verdicts on a sample."""
