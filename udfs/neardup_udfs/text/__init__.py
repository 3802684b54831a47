"""Pure functions of text: tokens, chunks, words, shingles and word diffs."""
