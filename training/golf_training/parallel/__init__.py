"""Work in several processes, of this machine or of a Ray cluster: one run's workers, or jobs side by side."""
