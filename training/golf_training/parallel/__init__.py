"""Work in several processes: learning on this machine's cores or on Ray Train, and jobs side by side."""
