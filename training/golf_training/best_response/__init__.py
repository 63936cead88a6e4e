"""`golf exploit`: how much a bot loses to an opponent that was trained against it."""
