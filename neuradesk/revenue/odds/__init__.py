"""How likely a deal is to be won, and the money that a finding puts at risk. Knows nothing of the database."""
