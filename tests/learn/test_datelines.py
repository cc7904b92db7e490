import json


def record(text, firm, city):
    spans = sorted([(text.index(firm), firm, "ORG"), (text.index(city), city, "LOC")])
    return {"text": text, "entities": [{"start": at, "end": at + len(name), "label": kind} for at, name, kind in spans]}


def test_a_pattern_that_gives_one_name_every_place_is_not_learned(relc, tmp_path, monkeypatch):
    """Thirty firms vote for the bracket, but most of its pairs are one agency's."""
    monkeypatch.chdir(tmp_path)
    names = [f"{first}{vowel}{last}" for first in "BDFGKLMN" for vowel in "aeiou" for last in ("rn", "lt", "sk", "mb")]
    records = []
    for name in names[:30]:
        firm, city = f"{name}ex Corp", f"{name}ville"
        records.append(record(f"{firm} is based in {city}.", firm, city))
        records.append(record(f"Output rose in {city} ({firm}) today.", firm, city))
    for name in names[30:]:
        records.append(record(f"{name}ville (Newswire) - Prices rose.", "Newswire", f"{name}ville"))
        for firm in (f"{name}ix Corp", f"{name}ox Corp"):  # News names more firms than places.
            records.append(record(f"{firm} was sued in {name}ville.", firm, f"{name}ville"))
    (tmp_path / "news.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    relc("index", "news.jsonl", "-o", "news", "--workers", "1")
    relation = "SEAT(org: @ORG, loc: @LOC)"
    relc("learn", "news", "--relation", relation, "--keywords", "base", "-o", "seat.rspec")

    firms = {json.loads(line)["args"]["org"]["text"] for line in relc("run", "seat.rspec", "news").stdout.splitlines()}
    assert firms == {f"{name}ex Corp" for name in names[:30]}
