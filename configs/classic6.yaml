# A quick bot for classic6. docs/training.md lists the other keys.
rules: classic6
seconds: 90
threads: auto
