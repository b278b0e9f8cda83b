"""The pipeline review's pages and REST. To anyone outside the revenue team they do not exist."""
