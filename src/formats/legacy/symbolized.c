/* "--- symbol", an address and its name on each line, "---", a line such as "--- heap", and then the profile.
 */
#include "formats/common/slice.h"
#include "ptui/profile/edit.h"
#include "reader.h"

struct symbols {
    struct idmap by_address; /* an id in `names` */
    struct intern names;
};

bool legacy_symbolized_probe(struct source_head *head)
{
    const char *following = head->following;
    if (!slice_is(slice_trim(slice_of(head->line)), "--- symbol"))
        return false;
    const struct slice next = slice_next_filled_line(&following);
    return slice_starts(next, "binary=") || slice_starts(next, "0x") || slice_is(next, "---");
}

static void read_symbols(struct lines *lines, struct symbols *symbols)
{
    while (lines_next(lines) && !text_starts(field_start(lines->text), "---")) {
        const char *at = field_start(lines->text);
        uint64_t address = 0;
        if (field_address(&at, &address)) {
            const struct slice name = slice_trim(slice_of(at));
            /* An address that had no name stands for itself. */
            if (slice_length(name) && !slice_is(name, "??") && !slice_starts(name, "0x"))
                idmap_set(&symbols->by_address, address,
                          intern_add(&symbols->names, name.start, slice_length(name)));
        } else if (!text_starts(at, "binary=")) {
            lines_skip(lines);
        }
    }
}

/* Moves past the line that announces the profile, and returns the profile's reader or NULL. */
static format_reader *find_reader(struct lines *lines)
{
    do {
        if (!lines_next(lines))
            return NULL;
    } while (field_none_left(lines->text));
    if (slice_is(slice_trim(slice_of(lines->text)), "--- profile"))
        return legacy_cpu_read;
    for (bool is_first = true; is_first || lines_next(lines); is_first = false) {
        struct source_head head = {.line = lines->text, .following = ""};
        format_reader *read = legacy_jemalloc_probe(&head)                  ? legacy_jemalloc_read
                              : legacy_heap_probe(&head)                    ? legacy_heap_read
                              : !is_first && legacy_contention_probe(&head) ? legacy_contention_read
                                                                            : NULL;
        if (read)
            lines_put_back(lines);
        if (read || (!is_first && !field_none_left(lines->text)))
            return read;
    }
    return NULL;
}

/* Takes the innermost name off "caller--inlined". The dashes of "operator--" part nothing. */
static struct slice take_innermost(struct slice *names)
{
    const struct slice all = *names;
    for (size_t at = slice_length(all); at-- > 2;) {
        const struct slice before = {all.start, all.start + at - 2};
        if (all.start[at - 2] == '-' && all.start[at - 1] == '-' && !slice_ends(before, "operator")) {
            *names = before;
            return (struct slice){all.start + at, all.end};
        }
    }
    names->end = names->start;
    return all;
}

static void name_locations(struct builder *builder, const struct symbols *symbols)
{
    struct profile *profile = builder->profile;
    frame_vec frames = {0};
    for (uint32_t i = 0; i < profile->locations.count; i++) {
        const struct location *location = &profile->locations.items[i];
        /* The writer moves callers back by 1, as the readers do. Some of those move the leaf too. */
        uint32_t id = idmap_get(&symbols->by_address, location->address);
        id = id != NONE ? id : idmap_get(&symbols->by_address, location->address + 1);
        if (id >= intern_count(&symbols->names)) {
            vec_push(&frames, profile->frames.items[i]);
            continue;
        }
        for (struct slice names = slice_of(intern_text(&symbols->names, id)); slice_length(names);) {
            const struct slice name = take_innermost(&names);
            const uint32_t text = intern_add(&profile->strings, name.start, slice_length(name));
            vec_push(&frames, (struct frame){builder_function(builder, (struct function){text, text}), i});
        }
        if (location->mapping != NONE)
            profile->mappings.items[location->mapping].has_functions = true;
    }
    profile_replace_frames(profile, frames);
}

bool legacy_symbolized_read(const struct read_context *context)
{
    struct symbols symbols = {0};
    if (lines_next(context->lines))
        read_symbols(context->lines, &symbols);
    format_reader *read = find_reader(context->lines);
    const bool ok = read ? read(context)
                         : error_set(context->error, "has the names that jeprof --raw writes first, but no "
                                                     "profile after them: it may be cut short");
    if (ok)
        name_locations(context->builder, &symbols);
    idmap_free(&symbols.by_address);
    intern_free(&symbols.names);
    return ok;
}
