"""Rulebook's worker for behave. docs/workers.md has the protocol."""
