"""What a language model adds to a study. Importing `reader` or `reviser` loads DSPy."""
