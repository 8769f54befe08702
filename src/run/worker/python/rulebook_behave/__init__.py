"""Rulebook's worker for behave. docs/worker-protocol.md has the protocol."""
