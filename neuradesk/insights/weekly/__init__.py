"""The weekly report: a page, a mail and a REST call."""
