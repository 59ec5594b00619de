# distutils: language = c++
"""Reads many pages at once, since getting the GIL back after each could take milliseconds."""

from libcpp.string cimport string
from libcpp.vector cimport vector

cimport stream_app.pages.blocks as b
from stream_app.pages.encoding cimport append_utf8
from stream_app.pages.html.rendering cimport Reader
from stream_app.pages.html.tree cimport Tree
from stream_app.pages.lines cimport read_lines, wrap_width
from stream_app.pages.text cimport Slice

_FORMS = {"text": b.PLAIN, "markdown": b.MARKDOWN, "html": b.HTML}


cdef struct Job:
    void* tree  # None for plain text
    const char* text  # as the crawler sent it
    int size, form


def encoded(str text not None):
    """The text in UTF-8, as `append_utf8` writes it."""
    cdef string out
    if text.isascii():
        return text.encode()
    out.reserve(len(text) + len(text) // 8)
    append_utf8(text, out)
    return <bytes>out


def parse_trees(list pages):
    """A tree for each page of HTML in UTF-8."""
    cdef list trees = [Tree(page) for page in pages]
    cdef vector[void*] waiting
    cdef void* tree
    for each in trees:
        waiting.push_back(<void*>each)
    with nogil:
        for tree in waiting:
            (<Tree>tree).parse()
    return trees


def read_blocks(list sources):
    """The blocks of `source.Source` objects."""
    cdef Reader reader = Reader([each.tree.source if each.tree else each.content for each in sources])
    cdef vector[Job] jobs
    cdef Job job
    for source in sources:
        tree, content = source.tree, source.content
        jobs.push_back(Job(<void*>tree, content, len(content), _FORMS[source.form]))
    with nogil:
        for job in jobs:
            reader.begin_page(job.form, 0 if job.form == b.HTML else wrap_width(Slice(job.text, job.size)))
            if job.form == b.PLAIN:
                read_lines(reader, Slice(job.text, job.size))
            else:
                reader.read(<Tree>job.tree, (<Tree>job.tree).nodes.data())
            reader.end_page()
    return reader.built
