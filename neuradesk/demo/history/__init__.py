"""Acme's earlier tickets, all fictional. They are written down, not run through the agents."""
