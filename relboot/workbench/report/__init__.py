"""Results as a person reads them: on a page, or at the terminal."""
