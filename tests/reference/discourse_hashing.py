"""Feature hashing as the discourse models do it."""

MASK = 2**32 - 1


def mix(first, second):
    value = ((first ^ first >> 15) * 0x2C1B3C6D + second + 1) & MASK
    return (value ^ value >> 13) * 0x9E3779B1 & MASK


def slots(values, bits):
    return [mix(value, template) >> 32 - bits for template, value in enumerate(values)]


def pack(*values, bits=8):
    """Small numbers side by side, the last one lowest."""
    packed = 0
    for value in values:
        packed = packed << bits | int(value)
    return packed
