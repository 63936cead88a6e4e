"""The kinds of `Bot`. `search` has a package of its own."""
