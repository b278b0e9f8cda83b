"""Finds what to automate next, in files and tickets."""
