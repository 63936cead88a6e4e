"""Showing results: CSV, a page and its plots, a terminal's tables, and commands to type next."""
