"""When two spellings name the same thing. A corpus indexes normal names, so a change here needs a new corpus version.

Only spelling is judged: "Gates" is not "Bill Gates", nor "IBM" "International Business Machines". Aliases say that.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from relboot.spelling import fold


def _abbreviations(table: str) -> dict[str, str]:
    """From "full=short=short,full=short"."""
    entries = [entry.strip().split("=") for entry in table.split(",")]
    return {spelling: entry[0] for entry in entries for spelling in entry}


_LEGAL_FORM = re.compile(
    r" (?:(?:and )?(?:co|company)|corp|corporation|inc|incorporated|ltd|limited|llc|llp|lp|plc|pty|pte|pvt|cos"
    r"|gmbh|ag|kg|kgaa|srl|sa|nv|bv|spa|ab|asa|oy|oyj|se|kk|bhd|ltda)$"
)
_COMPANY_WORDS = _abbreviations("international=intl,brothers=bros,manufacturing=mfg,department=dept,university=univ")
_HONORIFIC = re.compile(
    r"^(?:(?:mr|mrs|ms|miss|mx|dr|prof|professor|sir|dame|rev|hon|sen|senator|rep|gov|governor|president"
    r"|gen|col|lt|capt|sgt|maj|adm) )+"
)
_DEGREE = re.compile(r"(?: (?:phd|ph d|md|esq|obe|mbe|cbe|kbe|qc|mp))+$")
_COUNTRIES = _abbreviations(
    """united states=us=usa=united states of america,united kingdom=uk=britain=great britain,soviet union=ussr,
    united arab emirates=uae,china=prc=peoples republic of china"""
)
_CITIES = _abbreviations("new york=new york city=nyc")
_PLACE_WORDS = _abbreviations("saint=st,fort=ft,mount=mt")
_REGIONS = _abbreviations(
    """alabama=ala=al,alaska=ak,arizona=ariz=az,arkansas=ark=ar,california=calif=cal=ca,colorado=colo=co,
    connecticut=conn=ct,delaware=del=de,florida=fla=fl,georgia=ga,hawaii=hi,idaho=id,illinois=ill=il,indiana=ind=in,
    iowa=ia,kansas=kan=kans=ks,kentucky=ky,louisiana=la,maine=me,maryland=md,massachusetts=mass=ma,michigan=mich=mi,
    minnesota=minn=mn,mississippi=miss=ms,missouri=mo,montana=mont=mt,nebraska=neb=nebr=ne,nevada=nev=nv,
    new hampshire=nh,new jersey=nj,new mexico=nm,new york=ny,north carolina=nc,north dakota=nd,ohio=oh,
    oklahoma=okla=ok,oregon=ore=oreg=or,pennsylvania=penn=pa,rhode island=ri,south carolina=sc,south dakota=sd,
    tennessee=tenn=tn,texas=tex=tx,utah=ut,vermont=vt,virginia=va,washington=wash=wa,west virginia=wva=wv=w va,
    wisconsin=wis=wisc=wi,wyoming=wyo=wy,dc=district of columbia,ontario=ont=on,quebec=que=qc,
    british columbia=bc,alberta=alta,saskatchewan=sask,new south wales=nsw"""
)
_AMBIGUOUS_ALONE = {"la", "de", "al", "ca", "wa", "in", "on", "or", "me", "co", "del", "mont", "penn", "alta"}
_MONTHS = _abbreviations(
    """01=january=jan,02=february=feb,03=march=mar,04=april=apr,05=may,06=june=jun,07=july=jul,08=august=aug,
    09=september=sep=sept,10=october=oct,11=november=nov,12=december=dec"""
)

_ACCENT = re.compile("[\u0300-\u036f]")
_DOTTED_LETTERS = re.compile(r"\b[a-z](?:\. ?[a-z]\b)+")
_WORD = re.compile(r"(?:[^\W_]|[^\x00-\x7f\u2000-\u206f\s])+[+#]*")
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_YEAR = re.compile(r"\d{4}")


@lru_cache(maxsize=1 << 16)
def normal_name(text: str, entity_type: str | None = None) -> str:
    """Equal for spellings of one name. A place keeps what follows its comma: "redmond, washington"."""
    folded = fold(text)
    normalise = _BY_TYPE.get(entity_type, _other) if entity_type else _untyped
    return normalise(folded) or " ".join(folded.split())


def short_name(name: str) -> str:
    """A normal name without the region that qualifies it."""
    return name.partition(", ")[0]


def same_name(one: str, other: str) -> bool:
    """Whether two normal names can mean one thing: "portland" is either Portland, but those two are not each other."""
    shorter, longer = sorted((one, other), key=len)
    return longer == shorter or longer.startswith(shorter + ", ")


def _words(folded: str) -> list[str]:
    if not folded.isascii():
        folded = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", folded)))
    joined = _DOTTED_LETTERS.sub(lambda letters: letters[0].replace(".", "").replace(" ", ""), folded)
    words = _WORD.findall(joined.replace(" 's", "s").replace("'", "").replace("&", " and "))
    return words[1:] if len(words) > 1 and words[0] == "the" else words


def _organisation(folded: str) -> str:
    words = [_COMPANY_WORDS.get(word, word) for word in _words(folded)]
    name = " ".join(words)
    for _ in range(3):  # "Holdings Co. Pte. Ltd."
        name = _LEGAL_FORM.sub("", name)
    return name


def _person(folded: str) -> str:
    name = " ".join(_words(folded))
    plain = _DEGREE.sub("", _HONORIFIC.sub("", name)).split()
    if len(plain) == 1 and name.startswith("mrs "):
        return name  # Not Mr. Lee.
    last = len(plain) - (2 if plain and plain[-1] in ("jr", "sr", "ii", "iii", "iv") else 1)
    return " ".join(word for place, word in enumerate(plain) if len(word) > 1 or not 0 < place < last)


def _place(folded: str) -> str:
    parts = [words for part in folded.split(",") if (words := _words(part))]
    if not parts:
        return ""
    (first, *rest), regions = parts[0], [" ".join(words) for words in parts[1:]]
    name = " ".join([_PLACE_WORDS.get(first, first) if rest else first, *rest])
    if len(rest) == 1 and rest[0] == "dc":
        name, regions = first, ["dc", *regions]
    if not regions and name not in _AMBIGUOUS_ALONE:
        name = _REGIONS.get(name, name)
    name = _COUNTRIES.get(name) or _CITIES.get(name, name)
    return ", ".join([name, *(_REGIONS.get(region) or _COUNTRIES.get(region, region) for region in regions)])


def _date(folded: str) -> str:
    """As ISO 8601 where that is certain: "01/02/2024" stays as it is."""
    words = [word for word in _words(folded) if word not in ("of", "on")]
    months = [word for word in words if word.isalpha() and word in _MONTHS]
    years = [word for word in words if _YEAR.fullmatch(word)]
    days = [day[1].zfill(2) for word in words if (day := _DAY.fullmatch(word))]
    if len(months) + len(years) + len(days) == len(words) and len(years) <= 1:
        if len(months) == 1 and len(days) <= 1 and len(words) > 1:
            return "-".join([*(years or ["-"]), _MONTHS[months[0]], *days])
        if not months and years and len(days) == 2:
            if words[0] == years[0]:
                return "-".join([*years, *days])
            if max(days) > "12" >= min(days) or days[0] == days[1]:
                return "-".join([*years, *sorted(days)])
    return " ".join(words)


def _other(folded: str) -> str:
    """Signs and points stay: "$1.5" is not "£15"."""
    spaced = " ".join(re.sub(r"(?<=[^\W\d_])-(?=[^\W\d_])", " ", folded).split())
    return spaced.removeprefix("the ")


def _untyped(folded: str) -> str:
    """An argument of no declared type may well be a company, unless it holds a number."""
    return _other(folded) if any(map(str.isdigit, folded)) else _organisation(folded)


_BY_TYPE: dict[str, Callable[[str], str]] = {"ORG": _organisation, "PER": _person, "LOC": _place, "DATE": _date}
