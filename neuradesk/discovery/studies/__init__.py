"""A study turns files and tickets into a saved blueprint: its jobs, pages, REST and command."""
