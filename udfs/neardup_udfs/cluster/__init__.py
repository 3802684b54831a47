"""Spreads work over this machine's cores, or over a Ray cluster."""
