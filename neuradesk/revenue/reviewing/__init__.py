"""The job behind a run: what to compare with, what becomes of each finding, and what is kept."""
