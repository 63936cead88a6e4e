"""Runs commands where the only network is loopback.

Ray binds to outward addresses and asks cloud metadata services about the machine, so whatever
starts Ray goes through here.
"""

import subprocess
from functools import cache
from pathlib import Path

import pytest

# The second form lets a user who is not root make a namespace.
_UNSHARE = (["unshare", "--net"], ["unshare", "--user", "--map-root-user", "--net"])
_SET_UP = ["sh", "-c", 'ip link set lo up && RAY_USAGE_STATS_ENABLED=0 exec "$@"', "sh"]


def in_loopback_namespace(command: list[str]) -> list[str]:
    """`command`, made to run in a new network namespace. Skips the test where none can be made."""
    prefix = _prefix()
    if prefix is None:
        pytest.skip("needs a network namespace: Linux, with unshare and ip")
    return [*prefix, *command]


def in_namespace_of(pid: int, command: list[str]) -> list[str]:
    """`command`, made to join the namespace of a running process that `in_loopback_namespace` started."""
    assert Path(f"/proc/{pid}/ns/net").readlink() != Path("/proc/self/ns/net").readlink()
    as_user = ["--user", "--preserve-credentials"] if "--user" in _prefix() else []
    return ["nsenter", f"--target={pid}", "--net", *as_user, *_SET_UP, *command]


@cache
def _prefix() -> list[str] | None:
    for unshare in _UNSHARE:
        try:
            subprocess.run([*unshare, *_SET_UP, "true"], check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError):
            continue
        return [*unshare, *_SET_UP]
    return None
