"""How likely a deal is to be won, and the money that a finding puts at risk. It uses no database."""
