"""Patterns for the text that is carried through a translation byte for byte."""

import re

from dragoman.text.characters import SPACES, UNSPACED, UNSPACED_SCRIPTS

_ADDRESS_CHARACTER = rf"[^{SPACES}\t<>\"()«»“”„\u3001-\u303f\uff01-\uff65{UNSPACED_SCRIPTS}]"
_ADDRESS = rf"(?:{_ADDRESS_CHARACTER}|\(\w*\)|(?<=[/=\\]){UNSPACED}+)+(?<![.,;:!?'’\]])"
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_ALONE = rf"(?<![^{SPACES}\t(\"“])"  # not attached to what comes before
_ENDED = r"(?![\p{Latin}0-9_])"
_FORMAT = r"[-+#]?[0-9]*(?:\.[0-9*]+)?"

URL = rf"(?:[A-Za-z]{{2,8}}://|www\.|mailto:|[a-z0-9-]{{1,63}}+(?:\.[a-z]{{2,20}}+){{1,4}}/){_ADDRESS}"
MAIL = r"[\p{Latin}0-9_][\p{Latin}0-9_.+-]{0,63}+@[\p{Latin}0-9-]+(?:\.[\p{Latin}0-9-]+)+"
# URLs, Windows and Unix paths, e-mail addresses, and file names such as .odt and my-file.txt
_ADDRESSES = [
    URL,
    rf"(?:[A-Za-z]:\\|\\\\(?=\w))(?:[\w.]+(?: [\w()]+){{0,2}}\\)*+(?:{_ADDRESS})?",
    r"(?<![\w/<])[~.]?/[A-Za-z.][\w.-]*(?:/[\w.-]*\w)+/?",
    MAIL,
    rf"{_ALONE}(?:\*?|[a-z0-9_]{{1,40}}+(?:-[a-z0-9_]+){{1,8}}+)\.[a-z][a-z0-9]{{1,3}}{_ENDED}",
]
_VARIABLES = [
    rf"(?<![0-9])%(?:[0-9]+\$|\(\w+\))?{_FORMAT}(?:{_NAME}%(?!\w)|{_NAME}|@)|(?<![0-9])%[1-9](?![0-9])|%%",
    r"[$#%]?\{(?:[^{}]|\{[^{}]{0,200}+\}){0,200}+\}",  # also {{name}}, and a whole ICU plural
    rf"\$\({_NAME}\)|\${_NAME}\$?|@@\w+@@|\[X[0-9]+X\]",
]
_CODES = [
    rf"(?:[A-Z]+[0-9][A-Z0-9]*+|[0-9]++(?:x[0-9]+)++){_ENDED}(?!\.[0-9])",  # B12, CO2, 8x8
    rf"{_ALONE}(?:--[a-z]+(?:-[a-z]+)*+|-[a-z]){_ENDED}",  # a command's options
    r"(?=\p{Emoji_Presentation}|.\ufe0f)\X",
]
VARIABLE = "|".join(_VARIABLES)
"""Is filled in by a program."""

PLACEHOLDER = "|".join([*_ADDRESSES, VARIABLE, *_CODES])
"""Stands for a word, and moves as one."""

TAG = "|".join(
    [
        r"</?(?:[A-Za-z][\w:.-]*(?:\s[^<>=]{1,200}=[^<>]{1,2000})?\s?/?|[0-9]+/?)>|<!--.{0,2000}?-->",
        r"&#?[A-Za-z0-9]{1,30};|\\[nrt]|\t",
    ]
)
"""Markup and layout, which keeps its place between the words around it."""

NAMELESS = re.compile(rf"%{_FORMAT}[a-zA-Z@]{{1,3}}|\{{(?::[^{{}}]*)?\}}")
"""Placeholders that a program fills in by their order, which so must not change."""
