"""The `readgate` command, one file a subcommand."""
