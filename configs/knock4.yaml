# A quick bot for knock4. docs/training.md lists the other keys.
rules: knock4
seconds: 90
