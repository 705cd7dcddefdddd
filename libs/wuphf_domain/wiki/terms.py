"""The words that say what a text is about, in a form in which two texts can be compared."""

from functools import lru_cache
from itertools import groupby

import snowballstemmer

from wuphf_domain.wiki.words import is_syllable, words_of

# English articles, auxiliaries, pronouns, question words and the commonest prepositions. They are rare in
# answers and common in other questions, so BM25 would take them for evidence.
_FUNCTION_WORDS = """
    a an the am are be been being is was were did do does had has have can could shall should will would
    i me my you your he him his she her it its we us our they them their this that these those there
    how what when where which who whom whose why about and as at but by for from if in into of on or to with
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


def terms_of(text: str) -> set[str]:
    """Stems, and where each character is a word, pairs of them."""
    terms: set[str] = set()
    for are_syllables, group in groupby(words_of(text), lambda word: bool(is_syllable(word))):
        run = list(group)
        if are_syllables:
            terms.update(map(str.__add__, run, run[1:] or [""]))
        else:
            terms.update(_stem(word) for word in run if word not in FUNCTION_WORDS)
    return terms


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))
