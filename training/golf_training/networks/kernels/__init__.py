"""Compiled code that networks need."""
