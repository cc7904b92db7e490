"""From bytes to annotated sentences."""
