# A quick bot for classic9. docs/training.md lists the other keys.
rules: classic9
seconds: 90
threads: auto
