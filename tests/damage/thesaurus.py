"""A thesaurus of a few dozen words, so that no test needs the real one."""

_NOUNS = """town borough, council board, railway line, bridge span, people folk, way path,
school academy, foot base, structure frame, year season, repair fix, plan scheme, idea thought,
time spell, information data, company firm, money cash, children young, bus coach, market mart,
object thing, function role, value worth, name title, class grade, method system"""
_VERBS = """decide settle, happen occur, want wish, keep hold, reach attain, study examine,
cost fetch, call name, ask demand, take get, run carry, said stated, found met, use employ"""
_ADJECTIVES = """old aged, many numerous, only sole, much ample, good sound, bad poor,
more further, new fresh, ready set, every each"""


def write_thesaurus(path):
    """In the MyThes format. Each synonym has three senses, which makes it a familiar word."""
    entries = {}
    for part, pairs in {"noun": _NOUNS, "verb": _VERBS, "adj": _ADJECTIVES}.items():
        for word, other in map(str.split, pairs.split(",")):
            entries.setdefault(other, [f"({part})|{word}"] * 3)
            entries.setdefault(word, [f"({part})|{other}|entity (generic term)|Whatsit"])
    lines = (line for word, own in entries.items() for line in (f"{word}|{len(own)}", *own))
    path.write_text("\n".join(["UTF-8", *lines]) + "\n")
    return path
