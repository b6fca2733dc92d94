/* The directories in which Go source may lie. Nothing is run to find them. */
#ifndef PTUI_SRC_SOURCE_GO_PLACES_H
#define PTUI_SRC_SOURCE_GO_PLACES_H

#include "ptui/base/intern.h"
#include "ptui/base/option.h"

struct go_module {
    const char *name, *directory;
};

struct go_places {
    VEC(struct go_module) modules;
    text_vec roots, module_caches;
    struct intern strings;
};

/* Finds Go's installations and module cache from the environment and their usual places. */
void go_places_init(struct go_places *go);

/* Adds the module that holds `directory`, and returns its root; NULL if there is none. */
const char *go_places_add_module(struct go_places *go, const char *directory);

/* Adds to `paths`, in order, where Go's own rules would put the file `recorded`.
 * Returns how many of them, from the first, are in the modules that were added. */
size_t go_places_expand(struct go_places *go, const char *recorded, struct arena *arena, text_vec *paths);

void go_places_free(struct go_places *go);

#endif
