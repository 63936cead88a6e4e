"""`golf serve`: bots behind a pipe or an HTTP port.

roster     the bots named at start, and which of them a request wants
pipe       the line protocol
batching   a thread and a queue for each bot and set of rules
api        the FastAPI app
server     runs that app, on the port that `listening` opens
"""
