"""Reads the YAML and JSON that people write: rules files and training configs.

Reading guesses no types: `010`, `1e6` and `no` stay text until a model says what they should be.
"""

from golf_env.documents.checking import tidy, validate
from golf_env.documents.reading import read_document, read_value

__all__ = ["read_document", "read_value", "tidy", "validate"]
