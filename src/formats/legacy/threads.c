/* Thread dumps (threadz): a heading for each thread, then its addresses, however they are laid out. */
#include "reader.h"

static bool is_thread_heading(const char *line)
{
    uint64_t id = 0;
    return field_match(&line, "--- Thread ", NULL) && field_hex(&line, &id) &&
           field_match(&line, "(name:", NULL) && strstr(line, "stack: ---");
}

bool legacy_threads_probe(struct source_head *head)
{
    const char *line = head->line;
    int64_t version = 0;
    return is_thread_heading(line) || field_match(&line, "--- threadz # ---", &version);
}

static bool ends_block(const char *line)
{
    return text_starts(field_start(line), "---") || legacy_is_map_heading(line);
}

static bool push_addresses(struct legacy *legacy, const char *line)
{
    for (const char *at = strstr(line, "0x"); at; at = strstr(at, "0x")) {
        uint64_t address = 0;
        if (!field_address(&at, &address))
            return legacy_refuse(legacy, "has a 0x that starts no 64-bit address");
        legacy_push_address(legacy, address, RETURNS_BUT_LEAF);
    }
    return true;
}

static bool read_thread(struct legacy *legacy)
{
    struct profile *profile = legacy->profile;
    struct lines *lines = legacy->lines;
    index_vec *stack = &legacy->builder->stack;
    bool repeats = false;
    while (lines_next(lines)) {
        if (ends_block(lines->text)) {
            lines_put_back(lines);
            break;
        }
        repeats |= strstr(lines->text, "same as previous thread") != NULL;
        if (!push_addresses(legacy, lines->text))
            return false;
    }
    if (repeats)
        stack->count = 0;
    if (!stack->count && profile_sample_count(profile)) {
        vec_last(&profile->values)++;
        return true;
    }
    if (stack->count > 1 && legacy_repeats_leaf(profile, stack->items[0], stack->items[1]))
        memmove(stack->items + 1, stack->items + 2, (--stack->count - 1) * sizeof *stack->items);
    legacy_end_counted_sample(legacy, 1);
    return true;
}

bool legacy_threads_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct profile *profile = context->builder->profile;
    if (!lines_next(lines))
        return false;
    profile_add_known_metric(profile, "thread", "count", MEANS_OTHER);
    profile_set_period(profile, "thread", "count", 1);
    legacy_set_drops(profile, DROP_PROFILER);

    struct legacy legacy = legacy_begin(context);
    bool ok = true;
    if (is_thread_heading(lines->text))
        lines_put_back(lines);
    while (ok && lines_next(lines) && !legacy_is_map_heading(lines->text)) {
        if (is_thread_heading(lines->text))
            ok = read_thread(&legacy);
        else
            lines_skip(lines);
    }
    if (ok)
        legacy_read_map(&legacy);
    legacy_free(&legacy);
    return ok;
}
