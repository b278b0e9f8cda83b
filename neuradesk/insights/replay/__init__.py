"""What the desk would have done with imported history. It writes only its own tables."""
