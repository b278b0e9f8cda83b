"""The overview and the net return, and the tickets behind each of their figures."""
