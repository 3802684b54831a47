"""Texts for the pipeline's tests."""

import random

RUNBOOK = (
    "When the primary database stops answering, page the engineer on call and open an incident channel. "
    "Stop the ingest workers before you touch the replica. Promote the replica with the failover script. "
    "Set the clock offset to -5 seconds on the new primary. Restart the ingest workers and watch the queue drain."
)
NOTICE = (
    "The car park behind the main office will be closed for resurfacing on 12 March 2025. Staff who normally drive "
    "may claim up to $40 for other transport that day. Book a place at the overflow site through version 2.4.1 of "
    "the travel app, and display your pass on the dashboard so that the attendant can see it."
)
LEAVE = (
    "Employees who become parents can take paid leave during the first year after the birth or adoption of a child. "
    "Tell your manager and the people team well before the leave begins, so that cover can be arranged. Your salary, "
    "pension and health insurance continue as usual while you are away, and you return to the same role afterwards."
)
LEAVE_REWRITTEN = (
    "New parents on staff are entitled to paid leave in the first year following a child's birth or adoption. So "
    "that cover can be organised, give the people team and your manager plenty of notice. While you are on leave, "
    "pay, pension and health insurance carry on unchanged, and afterwards you come back to the same job."
)
FOOTER = (
    "This message and its attachments are confidential and meant only for the person named above.\n"
    "If it reached you by mistake, tell the sender and delete every copy from your systems.\n"
    "The company scans outgoing mail for viruses but accepts no liability for damage that it causes.\n"
    "Opinions in it are those of the writer and may differ from those of the company."
)

_VOCABULARY = """
    anchor apple archive autumn badge balance barrel basket beacon bicycle blanket border bottle bridge budget cabin
    camera candle canvas carpet castle cellar channel cherry circle climate coffee compass copper cotton crystal
    curtain desert diamond doctor dragon engine fabric falcon feather festival forest fountain garden glacier granite
    hammer harbour harvest helmet honey island jacket journal jungle kettle kitchen ladder lantern leather lemon
    library lizard magnet marble market meadow mirror monkey mountain museum needle ocean orchard oyster palace pencil
    pepper piano pillow planet pocket puzzle rabbit railway ribbon river rocket saddle sailor shadow shelter silver
    spider stadium station summer temple theatre thunder ticket tiger timber tunnel turtle valley velvet village violin
    wagon walnut whistle window winter wizard
"""
WORDS = _VOCABULARY.split()


def words(seed, count):
    """A seeded list of ordinary nouns."""
    return random.Random(str(seed)).choices(WORDS, k=count)


def prose(seed, count=40):
    """A paragraph that shares next to no word pairs with that of any other seed."""
    drawn = words(seed, count)
    return " ".join(" ".join(drawn[start : start + 10]).capitalize() + "." for start in range(0, count, 10))


def article(seed, paragraphs):
    """Paragraphs of 130 words, so that each is a chunk."""
    return "\n\n".join(prose(f"{seed} {number}", 130) for number in range(paragraphs))


def documents(prefix, texts, **columns):
    """Rows with the ids prefix/0, prefix/1 and so on, in a family of their own."""
    return [{"doc_id": f"{prefix}/{n}", "family": prefix, "text": text, **columns} for n, text in enumerate(texts)]
