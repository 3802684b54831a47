"""Sentence embeddings: load a model once, then embed each distinct text once."""

from neardup_udfs.embedding.distillation import distil
from neardup_udfs.embedding.embedder import Embedder, interrupt
from neardup_udfs.embedding.model import Model, load_model

__all__ = ["Embedder", "Model", "distil", "interrupt", "load_model"]
