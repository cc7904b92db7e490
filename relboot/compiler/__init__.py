"""From rule files to a normal form, and from that to automata and tree programs."""
