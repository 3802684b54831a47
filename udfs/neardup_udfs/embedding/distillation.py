"""Makes a static model from a transformer: a table of token vectors, far faster and less accurate."""

import shutil
import tempfile
from pathlib import Path

from neardup_udfs.common.errors import InputError
from neardup_udfs.embedding import source
from neardup_udfs.embedding.prepared import prepare


def distil(model_name: str, folder: Path) -> None:
    """Write a static model to `folder`, for `load_model` or sentence-transformers. It needs its own threshold."""
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Give a new one for the distilled model.")
    name = source.canonical_name(model_name)
    original = source.find(name) or prepare(name).original
    if source.static_folder(original):
        raise InputError(f"{name} is a static model already. Give it to --model as it is.")

    from model2vec.distill import distill

    distilled = distill(str(original))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        distilled.save_pretrained(draft := Path(scratch) / "model")
        # safetensors lets only its owner read the file.
        shutil.copymode(draft / "tokenizer.json", draft / "model.safetensors")
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
