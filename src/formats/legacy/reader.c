#include "reader.h"

#include <inttypes.h>
#include <math.h>

void legacy_free(struct legacy *legacy)
{
    for (size_t i = 0; i < COUNT_OF(legacy->locations); i++)
        idmap_free(&legacy->locations[i]);
    idmap_free(&legacy->functions);
    idmap_free(&legacy->sizes);
    intern_free(&legacy->label_texts);
    vec_free(&legacy->label_sets);
}

static uint32_t location_at(struct legacy *legacy, uint64_t address, enum provisional provisional)
{
    struct profile *profile = legacy->profile;
    const uint32_t location =
        idmap_add(&legacy->locations[provisional], address, (uint32_t)profile->locations.count);
    if (location == profile->locations.count)
        profile_end_location(
            profile,
            (struct location){.address = address, .mapping = NONE, .provisional = (uint8_t)provisional});
    return location;
}

void legacy_mark_provisional(struct legacy *legacy, size_t position, enum provisional provisional)
{
    uint32_t *location = &legacy->profile->stacks.items[position];
    *location = location_at(legacy, legacy->profile->locations.items[*location].address, provisional);
}

void legacy_name_location(struct legacy *legacy, uint32_t location, uint32_t name, uint32_t file,
                          int64_t line)
{
    struct profile *profile = legacy->profile;
    struct frame *frame = &profile->frames.items[location];
    frame->function =
        idmap_add(&legacy->functions, idmap_pair(name, file), (uint32_t)profile->functions.count);
    if (frame->function == profile->functions.count)
        vec_push(&profile->functions, (struct function){name, name, file, 0});
    frame->line = line > 0 && line <= INT32_MAX ? (int32_t)line : 0;
}

void legacy_push_address(struct legacy *legacy, uint64_t address, enum returns returns)
{
    struct profile *profile = legacy->profile;
    const bool is_leaf = profile->stacks.count == vec_last(&profile->stack_starts);
    address -= returns == RETURNS_ALL || (returns == RETURNS_BUT_LEAF && !is_leaf);
    const uint32_t location = location_at(legacy, address, PROVISIONAL_NONE);
    vec_push(&profile->stacks, location);
}

bool legacy_push_stack(struct legacy *legacy, const char *at, enum returns returns)
{
    /* Go fills a missing stack with zeros. One is kept, for the row that pprof gives them. */
    for (uint64_t address = 0, previous = 1; field_address(&at, &address); previous = address) {
        const bool is_filler = !address && returns == RETURNS_ALL;
        if (is_filler && !previous)
            continue;
        legacy_push_address(legacy, address, returns);
        if (is_filler)
            legacy_mark_provisional(legacy, legacy->profile->stacks.count - 1, PROVISIONAL_UNLISTED);
    }
    return field_none_left(at) ||
           legacy_refuse(legacy, "has something other than addresses, such as 0x4005d0, after its @");
}

bool legacy_repeats_leaf(const struct profile *profile, size_t leaf, size_t position)
{
    const struct location *locations = profile->locations.items;
    return locations[profile->stacks.items[position]].address + 1 ==
           locations[profile->stacks.items[leaf]].address;
}

bool legacy_truncate(double value, int64_t *whole)
{
    const bool fits = fabs(value) < 0x1p63;
    *whole = fits ? (int64_t)value : 0;
    return fits;
}

bool legacy_refuse(const struct legacy *legacy, const char *cause)
{
    return lines_refuse(legacy->lines, cause, legacy->error);
}

bool legacy_read_rows(struct legacy *legacy, legacy_row_reader *read_row, void *state)
{
    struct lines *lines = legacy->lines;
    struct profile *profile = legacy->profile;
    while (lines_next(lines)) {
        const char *row = field_start(lines->text);
        if (*row == '#') {
            if (!legacy_read_comment(legacy, row + 1))
                return false;
        } else if (text_starts(row, "---") || legacy_is_map_heading(row)) {
            lines_put_back(lines);
            break;
        } else if (*row) {
            legacy_end_comments(legacy);
            if (!read_row(legacy, row, state))
                return false;
        }
    }
    legacy_end_comments(legacy);
    legacy_find_map(legacy);
    /* Go's comments have every name that is to be shown. */
    for (size_t i = 0; legacy->has_comments && !legacy->has_map && i < profile->mappings.count; i++) {
        struct mapping *mapping = &profile->mappings.items[i];
        mapping->has_functions = mapping->has_filenames = mapping->has_line_numbers = true;
    }
    return true;
}

void legacy_check_ending(const struct legacy *legacy)
{
    if (legacy->lines->unterminated)
        profile_add_note(legacy->profile, "format",
                         "%s may be cut short: its last line has no newline. If you did not edit it, copy or "
                         "record it again.",
                         legacy->profile->name);
}

void legacy_check_total(struct profile *profile, double found, int64_t promised, const char *what)
{
    if (found < (double)promised)
        profile_add_note(profile, "format",
                         "%s seems to be cut short: it starts with a total of %" PRId64
                         "%s, but its rows add up to %.0f. What is missing is in no figure; copy or record "
                         "it again.",
                         profile->name, promised, what, found);
}
