# A quick bot for locked6. docs/training.md lists the other keys.
rules: locked6
seconds: 90
threads: auto
