"""The compiled JSON form of a verdict, against the plain way to it."""

from hypothesis import given
from hypothesis import strategies as st

from stream_app.scoring.verdict import FORMS, Verdict


def values(form):
    if not form.parts:
        return st.sampled_from([None, 0, False, "", "de", 2.5, ["layout"]])
    row = st.tuples(*map(st.from_type, form.parts.values()))
    return st.none() | st.lists(row | row.map(list), max_size=3)


@given(st.fixed_dictionaries({name: values(form) for name, form in FORMS.items()}))
def test_a_verdict_gives_the_fields_that_are_set_or_always_given(fields):
    expected = {name: fields[name] for name, form in FORMS.items() if form.always}
    for name, form in FORMS.items():
        value, parts = fields[name], form.parts
        if parts and value is not None:
            expected[name] = [dict(zip(parts, row, strict=True)) for row in value]
        elif value is not None:
            expected[name] = value
    verdict = Verdict(**fields)
    assert [*verdict.to_dict().items()] == [*expected.items()]
    assert verdict.header_fields() == {
        name: value for name, value in expected.items() if FORMS[name].header
    }
