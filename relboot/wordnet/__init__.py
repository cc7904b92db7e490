"""WordNet: the semantic space of a domain, its patterns in a corpus, and classes of words."""
