"""The typed commands, views and messages that pass between processes."""
