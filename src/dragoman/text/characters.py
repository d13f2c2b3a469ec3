"""Classes of characters that the tokeniser and its patterns share."""

# A tab is not here: it is a token, so that it survives translation.
SPACES = (
    " \n\v\f\r\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b"
    "\u2028\u2029\u202f\u205f\u3000"
)
UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = rf"[[{UNSPACED_SCRIPTS}]--\p{{P}}]"
_BLANKS = SPACES + "\t\x1c\x1d\x1e\x1f"


def is_blank(text: str) -> bool:
    return not text.strip(_BLANKS)
