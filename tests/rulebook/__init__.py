"""What the tests of the rules share: prepared deals, random rules, and slow second opinions."""
