# A quick bot for knock9. docs/training.md lists the other keys.
rules: knock9
seconds: 90
threads: auto
