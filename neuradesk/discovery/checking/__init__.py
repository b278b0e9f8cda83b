"""Code checks every claim against its sources, whoever made it."""
