"""The annotated repository: `indexer` writes it, `repository` reads it."""
