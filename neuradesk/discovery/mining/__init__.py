"""Discovery with no language model: `analysis` reads one file, and `joining` makes the blueprint."""
