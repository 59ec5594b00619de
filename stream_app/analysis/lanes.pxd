# Only lexical, repetition and surface still cimport from here, and not from simd.pxd.
from stream_app.analysis.simd cimport TOKENS_AHEAD, __builtin_prefetch, add_rows
