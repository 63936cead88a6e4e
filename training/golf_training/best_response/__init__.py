"""`golf exploit`: how much a bot loses to an opponent that was trained against it.

budget    how long to train, and PPO's settings for that length
response  trains best responses from several starts, and measures the best
command   the command line
"""
