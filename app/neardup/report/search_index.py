"""Every id, title and text that fits, compressed, for the report's search. The lists themselves hold far fewer."""

from typing import Any

from neardup.report.build import Build
from neardup.report.packing import Packer

# Compressed and plain bytes. Ids and titles may take the first limits, and texts what is left of the second.
_ITEM_LIMITS = (3_000_000, 25_000_000)
_TOTAL_LIMITS = (6_500_000, 60_000_000)
_CHARACTERS_A_TEXT = 1_000_000

_TITLE = "left(title, 200) || if(length(title) > 200, '…', '')"
_DROPPED = f"""
    select
        'item', level, dropped_id, if(level = 'document', {_TITLE}, null),
        coalesce(canonical_id, canonical_doc_id), left(reason, 300) || if(length(reason) > 300, '…', '')
    from merge_explanations
    where level = '{{level}}'
"""
_KEPT = f"""
    select 'item', 'document', doc_id, {_TITLE}, null, null
    from documents
    where doc_id not in (select dropped_id from merge_explanations where level = 'document')
"""
_TEXTS = f"""
    select 'text', 'document', doc_id, text
    from documents
    where
        doc_id {{test}} (select dropped_id from merge_explanations where level = 'document')
        and length(text) <= {_CHARACTERS_A_TEXT}
"""
# A chunk that went with its document is found by that document's text.
_CHUNK_TEXTS = """
    select 'text', 'chunk', chunk_id, text
    from chunks
    where chunk_id in (select dropped_id from merge_explanations where level = 'chunk' and fate = 'dropped')
"""
_TOTALS = """
    select
        (select count(*) from documents) + (select count(*) from ({chunk_texts})) as texts,
        (select count(*) from merge_explanations) + (select count(*) from ({kept})) as items
"""


def gather(build: Build) -> dict[str, Any] | None:
    """What was dropped comes first, since that is what people look for."""
    if not build.existing.issuperset(("merge_explanations", "documents", "chunks")):
        return None
    totals, packer = build.tables.row(_TOTALS.format(kept=_KEPT, chunk_texts=_CHUNK_TEXTS)), Packer(build.tables)
    queries = (_DROPPED.format(level="document"), _KEPT, _DROPPED.format(level="chunk"))
    items = sum(packer.add(sql, _ITEM_LIMITS) for sql in queries)
    queries = (_TEXTS.format(test="in"), _CHUNK_TEXTS, _TEXTS.format(test="not in"))
    texts = sum(packer.add(sql, _TOTAL_LIMITS) for sql in queries)
    return {"packed": packer.finish(), "items": [items, totals["items"]], "texts": [texts, totals["texts"]]}
