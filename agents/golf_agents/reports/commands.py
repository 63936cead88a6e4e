"""Commands that advice asks the user to type."""

import os
import shlex
import subprocess


def typed(*words: object) -> str:
    """Quoted for this system's shell, so that a path with a space can be pasted."""
    texts = [str(word) for word in words]
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)
