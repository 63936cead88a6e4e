# A quick bot for cabo. docs/training.md lists the other keys.
rules: cabo
seconds: 90
threads: auto
