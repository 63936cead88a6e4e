"""Compiled code that serves one environment. The game itself is in `engine`."""
