"""The `relc` command: arguments, progress and exit codes."""
