"""The word features of Bikel et al. (1997). A word has the first that fits."""

import re

_NUMERIC = {
    "twoDigitNum": re.compile(r"\d\d"),
    "fourDigitNum": re.compile(r"\d{4}"),
    "containsDigitAndAlpha": re.compile(r".*[^\W\d_].*"),
    "containsDigitAndDash": re.compile(r".*-.*"),
    "containsDigitAndSlash": re.compile(r".*/.*"),
    "containsDigitAndComma": re.compile(r".*,.*"),
    "containsDigitAndPeriod": re.compile(r".*\..*"),
    "otherNum": re.compile(r".*", re.DOTALL),
}
OTHER = "other"
FEATURES = (*_NUMERIC, "allCaps", "capPeriod", "initCap", "lowerCase", OTHER)


def word_feature(text: str) -> str:
    if any(map(str.isdecimal, text)):
        return next(name for name, shape in _NUMERIC.items() if shape.fullmatch(text))
    if text.isalpha() and text.isupper():
        return "allCaps"
    if text[:1].isupper():
        return "capPeriod" if text[1:] == "." else "initCap"
    return "lowerCase" if text[:1].islower() else OTHER
