"""What earlier releases computed. Never rewrite the samples: a failure here is a broken promise."""

from pathlib import Path

import numpy as np
import pytest

from released import frozen

HERE = Path(__file__).parent
ENVIRONMENTS = sorted(HERE.glob("v*/environments/*.npz"))


def assert_as_stored(computed, stored, tolerance):
    for name, array in computed.items():
        np.testing.assert_allclose(array, stored[name], rtol=0, atol=tolerance, err_msg=name)


@pytest.mark.parametrize("sample", ENVIRONMENTS, ids=lambda path: path.stem)
def test_a_seed_gives_the_released_cards_views_and_observations(sample):
    stored = np.load(sample)
    assert_as_stored(frozen.playthrough(sample.stem) | frozen.seeded(sample.stem), stored, 2e-5)


def test_a_seed_gives_the_released_table_observations():
    assert_as_stored(frozen.table_observations(), np.load(HERE / "v3" / "table-1.npz"), 0)
