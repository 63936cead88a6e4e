# A quick bot for knock6. docs/training.md lists the other keys.
rules: knock6
seconds: 90
threads: auto
