"""Stored matches: the journal, history, records and reports."""
