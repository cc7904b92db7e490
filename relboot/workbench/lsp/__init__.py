"""The language server. Only `server` and `protocol` know the protocol; the others deal in spans and text."""
