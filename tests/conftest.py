import os

from hypothesis import HealthCheck, settings

pytest_plugins = ["browsers"]

# Tests run side by side, so torch gets one thread; this must be set before it is imported.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "golf", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("golf")
