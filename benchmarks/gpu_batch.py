"""The batch on a GPU, beside pgx's Leduc on the same GPU. It needs the `cuda` extra, pgx, and JAX for CUDA.

A figure is decisions a second with the features, the mask, a random legal move and resets. Both engines are
called from Python once a move, and waited for. They take short spells in turn, and each figure is the median
over the rounds. The ratio is to pgx at its best number of tables.
"""

import argparse
import os
import sys
from functools import partial
from statistics import median

from comparing import print_row
from speed import batch_engine, pgx_leduc, rate, ratio, spells_of

import golf_env


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rules", nargs="+", choices=golf_env.VARIANTS, default=["knock4", "classic6", "skyjo", "cabo"]
    )
    parser.add_argument("--tables", nargs="+", type=int, default=[16_384, 65_536, 262_144])
    parser.add_argument("--seconds", type=float, default=0.2, help="the length of a spell")
    parser.add_argument("--spells", type=int, default=10)
    parser.add_argument("--without-pgx", action="store_true")
    options = parser.parse_args()

    groups = {
        (variant, tables): {
            shared: partial(rate, batch_engine(variant, tables, device="cuda", shared_buffers=shared))
            for shared in (True, False)
        }
        for variant in options.rules
        for tables in options.tables
    }
    if not options.without_pgx:
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        import jax

        if jax.default_backend() != "gpu":
            sys.exit("JAX does not use the GPU; install jax[cuda13], or give --without-pgx")
        groups["pgx"] = {tables: partial(rate, pgx_leduc(tables)) for tables in options.tables}
    rates = spells_of(groups, options.seconds, options.spells)
    pgx = rates.pop("pgx", {})
    best = max(pgx.values(), key=median, default=None)

    print_row("Game", "Tables", "With `shared_buffers`", "Without", "To pgx", heading=True)
    for (variant, tables), own in rates.items():
        millions = [f"{median(own[shared]) / 1e6:.1f}M" for shared in (True, False)]
        print_row(variant, f"{tables:,}", *millions, f"{ratio(own[True], best):.2f}" if best else "")
    for tables, own in pgx.items():
        print_row("Leduc of pgx", f"{tables:,}", f"{median(own) / 1e6:.1f}M", "", "")


if __name__ == "__main__":
    main()
