"""Scores the product's own code on labelled rows, for `neuradesk eval` and the evaluation page."""
