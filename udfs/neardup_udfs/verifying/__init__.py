"""Asks an entailment model whether one text supports each sentence of another."""

from neardup_udfs.verifying.verifier import Verifier, Weakest

__all__ = ["Verifier", "Weakest"]
