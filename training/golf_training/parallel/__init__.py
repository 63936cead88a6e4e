"""Work in several processes: data-parallel learning on Ray Train, and jobs side by side."""
