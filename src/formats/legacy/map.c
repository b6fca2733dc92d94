/* The memory map that ends a native profile: rows of /proc/PID/maps, or a shorter form. */
#include <limits.h>

#include "reader.h"

struct map_reader {
    struct profile *profile;
    struct intern variables;
    index_vec values; /* text, by variable */
    struct buffer path;
};

bool legacy_is_map_heading(const char *line)
{
    return strstr(line, "MAPPED_LIBRARIES:") || strstr(line, "--- Memory map: ---");
}

/* Skips such as "I0102 10:00:00 profiler.cc:42] ". */
static const char *without_log_prefix(const char *line)
{
    const char *bracket = line + strcspn(line, "[]"), *digits = bracket;
    while (digits > line && digits[-1] >= '0' && digits[-1] <= '9')
        digits--;
    const bool is_prefix = *bracket == ']' && field_is_blank(bracket[1]) && digits < bracket &&
                           digits > line && digits[-1] == ':';
    return is_prefix ? bracket + 1 : line;
}

static bool define_variable(struct map_reader *reader, const char *line)
{
    line = field_start(line);
    const char *equals = strchr(line, '=');
    if (!equals)
        return false;
    const char *value = field_start(equals + 1);
    const size_t length = (size_t)(field_trim_end(value, value + strlen(value)) - value);
    if (intern_add(&reader->variables, line, (size_t)(field_trim_end(line, equals) - line)) ==
        reader->values.count)
        vec_push(&reader->values, intern_add(&reader->profile->strings, value, length));
    return true;
}

/* Returns the path from `at` to `end`, with the value of each $variable put in. */
static uint32_t expand_path(struct map_reader *reader, const char *at, const char *end)
{
    static const char name_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    struct buffer *path = &reader->path;
    buffer_cut(path, 0);
    while (at < end && path->length < PATH_MAX) {
        const size_t before = path->length, length = 1 + (*at == '$' ? strspn(at + 1, name_letters) : 0);
        buffer_add_bytes(path, at, length);
        at += length;
        const uint32_t variable =
            length > 1 ? intern_find_text(&reader->variables, path->bytes + before + 1) : NONE;
        if (variable != NONE) {
            const char *value = profile_text(reader->profile, reader->values.items[variable]);
            buffer_cut(path, before);
            buffer_add_bytes(path, value, strnlen(value, PATH_MAX));
        }
    }
    return profile_intern(reader->profile, buffer_text(path));
}

/* Reads "offset major:minor inode path". */
static bool read_long_form(struct map_reader *reader, const char *at, struct mapping *mapping)
{
    static const char deleted[] = " (deleted)";
    uint64_t offset = 0, device = 0;
    int64_t inode = 0;
    if (!field_hex(&at, &offset))
        return false;
    if (*at == ':')
        offset = 0; /* it has none, and that was the device */
    else if (!field_hex(&at, &device))
        return false;
    if (!field_match(&at, ":", NULL) || !field_hex(&at, &device) || !field_integer(&at, &inode))
        return false;
    at = field_start(at);
    const char *end = field_trim_end(at, at + strlen(at));
    if ((size_t)(end - at) > strlen(deleted) && text_starts(end - strlen(deleted), deleted))
        end -= strlen(deleted);
    mapping->offset = offset;
    mapping->file = expand_path(reader, at, end);
    return true;
}

/* Reads "path (@offset) build-id", each of which may be missing. */
static void read_short_form(struct map_reader *reader, const char *at, struct mapping *mapping)
{
    const char *path = field_start(at);
    at = path + strcspn(path, " \t");
    mapping->file = expand_path(reader, path, at);
    if (field_match(&at, "(@", NULL) && field_hex(&at, &mapping->offset))
        field_match(&at, ")", NULL);
    at = field_start(at);
    mapping->build_id = intern_add(&reader->profile->strings, at, strspn(at, "0123456789abcdefABCDEF"));
}

static bool read_row(struct map_reader *reader, const char *at)
{
    struct mapping mapping = {0};
    if (!field_hex(&at, &mapping.start))
        return false;
    field_match(&at, "-", NULL);
    if (!field_hex(&at, &mapping.limit))
        return false;
    at += *at == ':';
    if (*at && !field_is_blank(*at))
        return false;
    at = field_start(at);
    const size_t length = strspn(at, "-rwxps");
    if (length >= 3 && (!at[length] || field_is_blank(at[length]))) {
        if (!memchr(at, 'x', length))
            return true;
        at += length;
    }
    if (!read_long_form(reader, at, &mapping))
        read_short_form(reader, at, &mapping);
    if (mapping.start < mapping.limit)
        profile_add_mapping(reader->profile, mapping);
    return mapping.start <= mapping.limit;
}

void legacy_read_map(struct legacy *legacy)
{
    struct map_reader reader = {.profile = legacy->profile};
    while (lines_next(legacy->lines)) {
        const char *line = without_log_prefix(legacy->lines->text);
        if (read_row(&reader, line))
            legacy->has_map = true;
        else if (!define_variable(&reader, line) && !legacy_is_map_heading(line))
            lines_skip(legacy->lines);
    }
    intern_free(&reader.variables);
    vec_free(&reader.values);
    buffer_free(&reader.path);
    lines_note_ending(legacy->lines, legacy->profile);
    legacy_assign_mappings(legacy->profile);
}

void legacy_find_map(struct legacy *legacy)
{
    while (lines_next(legacy->lines) && !legacy_is_map_heading(legacy->lines->text))
        lines_skip(legacy->lines);
    legacy_read_map(legacy);
}
