from enum import IntEnum

class Reason(IntEnum):
    SHOWN = 0
    BOILERPLATE = 1
    NOTICE = 2
    SITE_RULE = 3
