/* Thread dumps (threadz): a heading for each thread, then its addresses, however they are laid out. */
#include "reader.h"

static bool is_thread_heading(const char *line)
{
    uint64_t id = 0;
    return field_match(&line, "--- Thread ", NULL) && field_hex(&line, &id) &&
           field_match(&line, "(name:", NULL) && strstr(line, "stack: ---");
}

bool legacy_is_threads(const char *line, const char *following)
{
    (void)following;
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
    const size_t leaf = profile->stacks.count;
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
        profile->stacks.count = leaf;
    if (profile->stacks.count == leaf && profile_sample_count(profile)) {
        vec_last(&profile->values)++;
        return true;
    }
    uint32_t *stacks = profile->stacks.items;
    if (profile->stacks.count > leaf + 1 && legacy_repeats_leaf(profile, leaf, leaf + 1))
        memmove(stacks + leaf + 1, stacks + leaf + 2, (--profile->stacks.count - leaf - 1) * sizeof *stacks);
    vec_push(&profile->values, 1);
    profile_end_sample(profile, 0);
    return true;
}

bool legacy_read_threads(struct lines *lines, struct profile *profile, struct error *error)
{
    profile_add_metric(profile, "thread", "count");
    profile_set_period(profile, "thread", "count", 1);
    legacy_set_drops(profile, DROP_PROFILER);

    struct legacy legacy = {lines, profile, error};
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
