"""Deal questions and customer escalations: telling them from the rest, gathering context, and a draft."""
