/* An element or a text of a page. node.pxd declares it for Cython. */
#pragma once

#include "stream_app/pages/text.h"

enum { FARTHEST = 32 }; /* A search looks at no more nodes, so that reading stays linear. */

struct Attribute {
    uint32_t name;               /* a hash */
    int name_start, start, size; /* bytes from the start of its tag */
};

/* Nodes lie in page order, so `node + 1` is the first child and the descendants are a range. The
   root is its own parent, and a text without a source follows the last node. */
struct Node {
    const uint8_t *start; /* of a text, or of the start tag */
    const Attribute *attributes;
    int length, to_parent, count; /* The count is of the node and its descendants. */
    uint32_t tag;                 /* the hash of its name, or 0 for a text */
    int first_name;               /* in `Tree.names` */
    /* The block model does not read the last names, those of an id that stands for a heading. */
    uint8_t name_count, model_name_count;
    uint16_t attribute_count;
    int traits, styles;
    /* These describe its descendants, apart from those inside what is never shown. */
    int held_traits, held_styles;
    int size;               /* bytes of text */
    int prose, shown_prose; /* bytes in long texts outside links; those of them not hidden */
    int blocks;             /* block elements that hold text */

    Node *parent() { return this - to_parent; }
    Node *end() { return this + count; }
    Slice source() { return {start, length}; }
    int all_traits() { return traits | held_traits; }
    int all_styles() { return styles | held_styles; }
    bool is_text() { return !tag && size; }          /* White space alone does not count. */
    bool has_text() { return size && !(styles & 1); } /* The bit is `Style.UNSEEN`. */

    /* The value as it is written, with its character references. A missing one starts at null. */
    Slice by_hash(uint32_t name) {
        for (const Attribute *each = attributes; each < attributes + attribute_count; each++)
            if (each->name == name) return {start + each->start, each->size};
        return {};
    }
    INLINED Slice attribute(const char *name) { return by_hash(hash_of(name)); }
    INLINED bool has(const char *name) { return attribute(name).start; }
    INLINED bool is_a(const char *name) { return tag == hash_of(name); }

    /* The source of the first text from this node on, which may lie after it. */
    Slice first_text() {
        for (Node *node = this; node < this + FARTHEST; node++)
            if (node->is_text()) return node->source();
        return {};
    }
    Slice text_after() { return end()->first_text(); }

    /* Siblings count only if they hold text. These give null if there is none. */
    Node *next_sibling() {
        Node *node = end();
        for (int step = 0; step < FARTHEST && node < parent()->end(); step++, node = node->end())
            if (node->has_text()) return node;
        return nullptr;
    }
    Node *previous_sibling() {
        Node *node = this - (to_parent > 0);
        for (int step = 0; step < FARTHEST && node > parent(); step++) {
            if (node->parent() == parent() && node->has_text()) return node;
            node = node->parent() == parent() ? node - 1 : node->parent();
        }
        return nullptr;
    }
};
