"""The typed syntax tree of a rule file, its parser and its printer."""
