# A quick bot for classic4. docs/training.md lists the other keys.
rules: classic4
seconds: 90
threads: auto
