"""What tournaments and experiments share in showing results: CSV, a page, its plots, a terminal's tables."""
