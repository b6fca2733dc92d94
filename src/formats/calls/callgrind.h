/* A file in callgrind's format while it is read: callgrind.c takes its lines, callgrind_names.c knows its
 * functions, and callgrind_events.c its metrics. */
#ifndef PTUI_SRC_FORMATS_CALLS_CALLGRIND_H
#define PTUI_SRC_FORMATS_CALLS_CALLGRIND_H

#include "graph.h"

enum name_table { NAMES_OF_FILES, NAMES_OF_FUNCTIONS, NAMES_OF_OBJECTS, NAME_TABLES };

/* A function as the file names it, at one depth of recursion. Each is a text. */
struct routine_key {
    uint32_t name, file, object;
};

struct callgrind {
    struct call_graph graph;
    struct buffer events;          /* as the header lists them */
    VEC(int64_t) factors;          /* by event, into its metric's unit */
    bool is_valgrinds, is_xdebugs; /* Callgrind itself, and not cachegrind */

    struct idmap names[NAME_TABLES];
    struct idmap node_of_id; /* callgrind gives each function an id of its own */
    struct intern keys;
    VEC(struct routine_key) routines; /* by node; its file is the one that it is defined in */
};

/* Returns the text that "(12) name", "(12)" or "name" stands for; NONE for an id that has none yet. */
uint32_t callgrind_name(struct callgrind *file, enum name_table table, const char *spelling);

/* Returns the node of a function that is spelt so and lies there; NONE likewise. */
uint32_t callgrind_node(struct callgrind *file, const char *spelling, uint32_t source, uint32_t object);

/* Returns the node's function for lines of `source`, which is another file than its own where code is
 * inlined. */
uint32_t callgrind_function(struct callgrind *file, uint32_t node, uint32_t source);

/* Returns NONE for no object. */
uint32_t callgrind_mapping(struct callgrind *file, uint32_t object);

/* Gives each node its location, and says which figures count every moment once. */
void callgrind_finish_nodes(struct callgrind *file);

/* Adds a metric for each word of `events`. */
void callgrind_add_metrics(struct callgrind *file);

#endif
