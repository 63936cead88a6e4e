# A quick bot for eight. docs/training.md lists the other keys.
rules: eight
seconds: 90
threads: auto
