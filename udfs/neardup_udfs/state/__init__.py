"""The durable record of runs, and how a run is added to it."""
