"""Screens a pipeline and its change against a playbook. Knows nothing of the database."""
