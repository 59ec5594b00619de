from enum import IntEnum

PENN_TAGS: tuple[str, ...]
ERROR_KINDS: tuple[str, ...]
TAG_COUNT: int
CHUNK_COUNT: int
MISTAKE_COUNT: int
STEPS_PER_LOGIT: int
EVEN_ODDS: int

class Tag(IntEnum):
    NO_TAG = 0
    NN = 1
    NNS = 2
    NNP = 3
    NNPS = 4
    PRP = 5
    PRP_POSSESSIVE = 6
    WP = 7
    WP_POSSESSIVE = 8
    EX = 9
    VB = 10
    VBG = 11
    VBN = 12
    VBD = 13
    VBP = 14
    VBZ = 15
    MD = 16
    JJ = 17
    JJR = 18
    JJS = 19
    RB = 20
    RBR = 21
    RBS = 22
    WRB = 23
    DT = 24
    PDT = 25
    WDT = 26
    CD = 27
    POS = 28
    IN = 29
    TO = 30
    RP = 31
    CC = 32
    UH = 33
    FW = 34
    LS = 35
    ADD = 36
    SYM = 37
    CURRENCY = 38
    NFP = 39
    HYPH = 40
    COMMA = 41
    PERIOD = 42
    COLON = 43
    OPEN_QUOTE = 44
    CLOSE_QUOTE = 45
    OPEN_BRACKET = 46
    CLOSE_BRACKET = 47

class Chunk(IntEnum):
    OUTSIDE = 0
    B_NP = 1
    I_NP = 2
    B_VP = 3
    I_VP = 4
    B_PP = 5
    I_PP = 6
    B_ADJP = 7
    I_ADJP = 8
    B_ADVP = 9
    I_ADVP = 10
    B_SBAR = 11
    I_SBAR = 12
    B_PRT = 13

class Clause(IntEnum):
    SAME_CLAUSE = 0
    CLAUSE_START = 1

class Role(IntEnum):
    NO_ROLE = 0
    OTHER = 1
    OBJECT = 2
    SUBJECT = 3

class Mistake(IntEnum):
    NO_MISTAKE = 0
    AGREEMENT = 1
    ARTICLE = 2
    VERB_FORM = 3
    CONFUSED_WORD = 4
    REPEATED_WORD = 5
    FRAGMENT = 6
    RUN_ON = 7
    SPELLING = 8
    PUNCTUATION_MARK = 9
    CAPITALISATION = 10
    USAGE = 11
