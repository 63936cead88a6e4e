# A quick bot for skyjo. docs/training.md lists the other keys.
rules: skyjo
seconds: 90
threads: auto
