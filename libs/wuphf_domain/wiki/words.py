"""Text reduced to what matters when words are compared. Passages and queries go through it alike."""

import re
import unicodedata

import regex

# The marks that writers put or leave out at will: accents, and Hebrew's and Arabic's vowels.
_OPTIONAL_MARK = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u065f\u0670\u0640]"
)
_POSSESSIVE = re.compile(r"['’]s\b")
# Unicode's rules for words would keep launch_date, config.yaml, tag:urgent and l'école whole.
_JOINER = re.compile(r"[_:'’]|(?<!\d)\.|\.(?!\d)")
# Thai, Lao, Burmese and Khmer put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{2,}")
_SYLLABLE = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]"
_WORD = regex.compile(rf"{_SYLLABLE}|[[\p{{L}}\p{{M}}\p{{N}}]--{_SYLLABLE}]+", regex.V1)
is_syllable = regex.compile(_SYLLABLE).fullmatch


def words_of(text: str) -> list[str]:
    """In Chinese, Japanese and Korean each character is one, since nothing marks where a word ends."""
    return list(_WORD.findall(comparable(text)))


def comparable(text: str) -> str:
    bare = _OPTIONAL_MARK.sub("", unicodedata.normalize("NFKD", text).casefold())
    split = _JOINER.sub(" ", _POSSESSIVE.sub("", unicodedata.normalize("NFC", bare)))
    return _UNSPACED.sub(_in_pairs, split)


def _in_pairs(run: re.Match[str]) -> str:
    return " ".join(["", *map(str.__add__, run[0], run[0][1:]), ""])
