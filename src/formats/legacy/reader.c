#include "reader.h"

#include <inttypes.h>
#include <math.h>

struct legacy legacy_begin(const struct read_context *context)
{
    context->builder->profile->stack_depth = STACKS_WITH_CALLERS;
    return (struct legacy){context->lines, context->builder, context->builder->profile, context->error};
}

void legacy_free(struct legacy *legacy)
{
    intern_free(&legacy->label_texts);
    vec_free(&legacy->label_sets);
}

void legacy_mark_provisional(struct legacy *legacy, uint32_t *location, enum provisional provisional)
{
    *location = builder_address(legacy->builder, NONE, legacy->profile->locations.items[*location].address,
                                provisional);
}

void legacy_name_location(struct legacy *legacy, uint32_t location, uint32_t name, uint32_t file,
                          int64_t line)
{
    struct frame *frame = &legacy->profile->frames.items[location];
    frame->function = builder_function(legacy->builder, (struct function){name, name, file, 0});
    frame->line = line > 0 && line <= INT32_MAX ? (int32_t)line : 0;
}

void legacy_push_address(struct legacy *legacy, uint64_t address, enum returns returns)
{
    struct builder *builder = legacy->builder;
    address -= returns == RETURNS_ALL || (returns == RETURNS_BUT_LEAF && builder->stack.count);
    vec_push(&builder->stack, builder_address(builder, NONE, address, PROVISIONAL_NONE));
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
            legacy_mark_provisional(legacy, &vec_last(&legacy->builder->stack), PROVISIONAL_UNLISTED);
    }
    return field_none_left(at) ||
           legacy_refuse(legacy, "has something other than addresses, such as 0x4005d0, after its @");
}

void legacy_push_values(struct legacy *legacy, int64_t first, int64_t second)
{
    legacy->values[legacy->value_count++] = first;
    legacy->values[legacy->value_count++] = second;
}

void legacy_end_sample(struct legacy *legacy, uint32_t labels)
{
    builder_add_sample(legacy->builder,
                       &(struct builder_sample){builder_take_stack(legacy->builder), legacy->values,
                                                legacy->value_count, labels});
    legacy->value_count = 0;
}

void legacy_end_counted_sample(struct legacy *legacy, int64_t count)
{
    legacy->values[legacy->value_count++] = count;
    legacy_end_sample(legacy, 0);
}

bool legacy_repeats_leaf(const struct profile *profile, uint32_t leaf, uint32_t caller)
{
    return profile->locations.items[caller].address + 1 == profile->locations.items[leaf].address;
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
    if (legacy->has_comments)
        profile->runtime = PROFILE_RUNTIME_GO;
    /* Go's comments have every name that is to be shown. */
    for (size_t i = 0; legacy->has_comments && !legacy->has_map && i < profile->mappings.count; i++) {
        struct mapping *mapping = &profile->mappings.items[i];
        mapping->has_functions = mapping->has_filenames = mapping->has_line_numbers = true;
    }
    return true;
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
