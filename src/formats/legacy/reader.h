/* What the readers of pprof's older formats share. */
#ifndef PTUI_SRC_FORMATS_LEGACY_READER_H
#define PTUI_SRC_FORMATS_LEGACY_READER_H

#include "legacy.h"
#include "ptui/base/text.h"
#include "ptui/formats/common/fields.h"

enum { LEGACY_MAX_VALUES = 4 };

/* Each location has exactly one frame. */
struct legacy {
    struct lines *lines;
    struct builder *builder;
    struct profile *profile;
    struct error *error;

    int64_t values[LEGACY_MAX_VALUES]; /* of the sample being built, whose stack is the builder's */
    size_t value_count;
    struct intern label_texts; /* the labels in Go's comments */
    index_vec label_sets;      /* by label text */
    uint32_t commented; /* the frames of the last sample, from its leaf, that comments have dealt with */
    bool has_comments, has_map;
};

/* Returns a reader, for legacy_free. */
struct legacy legacy_begin(const struct read_context *context);

void legacy_free(struct legacy *legacy);

/* Replaces an entry of a stack by a location of its own, with that provisional. */
void legacy_mark_provisional(struct legacy *legacy, uint32_t *location, enum provisional provisional);

/* Gives the location's frame a function and a line. `name` and `file` are texts of the profile. */
void legacy_name_location(struct legacy *legacy, uint32_t location, uint32_t name, uint32_t file,
                          int64_t line);

/* Which addresses of a stack are those after a call. One is taken from each, to land on the call. */
enum returns { RETURNS_ALL, RETURNS_BUT_LEAF, RETURNS_NONE };

/* Adds an address to the stack of the sample being built. */
void legacy_push_address(struct legacy *legacy, uint64_t address, enum returns returns);

/* Adds the addresses from `at` to the end of the line, which is refused if it has anything else. */
bool legacy_push_stack(struct legacy *legacy, const char *at, enum returns returns);

/* Adds two values to the sample being built. */
void legacy_push_values(struct legacy *legacy, int64_t first, int64_t second);

/* Ends the sample being built. */
void legacy_end_sample(struct legacy *legacy, uint32_t labels);

/* Ends it with `count` as its one value. */
void legacy_end_counted_sample(struct legacy *legacy, int64_t count);

/* Whether the location `caller` repeats `leaf`, as some unwinders make it. */
bool legacy_repeats_leaf(const struct profile *profile, uint32_t leaf, uint32_t caller);

/* Rounds towards zero; false if the result does not fit. */
bool legacy_truncate(double value, int64_t *whole);

/* Is false, with an error about the current line. */
bool legacy_refuse(const struct legacy *legacy, const char *cause);

/* Takes in a row that is neither blank nor a comment. False, with the error set, stops the reading. */
typedef bool legacy_row_reader(struct legacy *legacy, const char *row, void *state);

/* Reads the rest of the text: rows, Go's comments on them, then the memory map if there is one. */
bool legacy_read_rows(struct legacy *legacy, legacy_row_reader *read_row, void *state);

/* Says that the file may be cut short if its rows have less than its first line promised. */
void legacy_check_total(struct profile *profile, double found, int64_t promised, const char *what);

/* legacy_comments.c. Takes names or labels for the last sample from the text after a #. */
bool legacy_read_comment(struct legacy *legacy, const char *comment);

/* To be called when a sample can get no more comments. */
void legacy_end_comments(struct legacy *legacy);

/* legacy_heap.c. Sampled allocations: how many each stands for, at one sample per `rate` bytes. */
double legacy_sampling_factor(int64_t objects, int64_t bytes, int64_t rate);

/* Refuses the line if its objects and bytes cannot go together. */
bool legacy_check_allocations(const struct legacy *legacy, int64_t objects, int64_t bytes);

/* Adds two values to the sample being built: estimates of all objects and bytes, from the sampled ones. */
bool legacy_push_allocations(struct legacy *legacy, int64_t objects, int64_t bytes, int64_t rate);

/* Adds the metrics of what was allocated, if the file has that, and of what is in use. */
void legacy_add_heap_metrics(struct profile *profile, bool has_allocated, const char *objects,
                             const char *space);

/* Returns the label set that gives the size of an object. */
uint32_t legacy_size_label(struct legacy *legacy, int64_t objects, int64_t bytes);

/* Says that the file may be cut short if it has no memory map. */
void legacy_expect_map(const struct legacy *legacy);

/* legacy_contention.c. Reads the "name = value" lines below the first. */
struct legacy_settings {
    int64_t cycles_per_second, period;
    uint32_t resolution; /* text */
};
bool legacy_read_settings(struct legacy *legacy, struct legacy_settings *settings);

/* legacy_java.c. Reads the rest of the text as the names of the locations. */
void legacy_read_java_names(struct legacy *legacy);

/* legacy_map.c. Both read the rest of the text and give each location its mapping. The first starts at the
 * map's rows; the second skips to its heading, if there is one. */
void legacy_read_map(struct legacy *legacy);
void legacy_find_map(struct legacy *legacy);

/* Whether the line is the one above a memory map. */
bool legacy_is_map_heading(const char *line);

/* legacy_mappings.c. Repairs the mappings as pprof does, and gives each location one. */
void legacy_assign_mappings(struct profile *profile);

/* legacy_drops.c. Sets the profile's drop_frames and keep_frames. */
enum legacy_drops { DROP_PROFILER, DROP_ALLOCATOR, DROP_JEMALLOC, DROP_LOCKS };
void legacy_set_drops(struct profile *profile, enum legacy_drops drops);

#endif
