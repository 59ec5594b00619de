"""A verdict's fields as dicts. Every kept block has one, and `dict(zip())` takes four times as long."""


def json_form(verdict, tuple layout not None):
    """`layout` has each field's name, whether it is given even when null, and the names of its parts."""
    cdef dict result = {}
    cdef tuple parts
    for name, always, parts in layout:
        if (value := getattr(verdict, name)) is not None:
            result[name] = _named(parts, value) if parts else value
        elif always:
            result[name] = None
    return result


cdef list _named(tuple names, rows):
    cdef dict blank = dict.fromkeys(names), each
    cdef list result = []
    cdef tuple values
    cdef Py_ssize_t at
    for row in rows:
        each, values = blank.copy(), <tuple>row if isinstance(row, tuple) else tuple(row)
        for at in range(min(len(names), len(values))):
            each[names[at]] = values[at]
        result.append(each)
    return result
