"""Why each rule fired in a sentence, or did not. It has no matcher of its own: it runs cut-down rules."""
