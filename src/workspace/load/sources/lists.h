/* @list: sources that are named in a file. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_SOURCES_LISTS_H
#define PTUI_SRC_WORKSPACE_LOAD_SOURCES_LISTS_H

#include "ptui/base/arena.h"
#include "ptui/base/option.h"

/* Replaces each @list among `sources` with its lines, which live in `texts`. */
bool lists_expand(text_vec *sources, struct arena *texts, struct error *error);

#endif
