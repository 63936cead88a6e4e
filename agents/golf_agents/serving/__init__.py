"""`golf serve`: bots behind a pipe or an HTTP port.

roster  the bots named at start, and which of them a request wants
pipe    the line protocol
desk    gathers waiting HTTP requests into batches
api     the FastAPI app
server  runs that app
"""
