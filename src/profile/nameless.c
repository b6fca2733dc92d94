#include "ptui/profile/nameless.h"

#include <ctype.h>
#include <inttypes.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"

/* Symbols that mark an edge of a program's code or data. */
static const struct {
    const char *name;
    bool is_common; /* a script may well have a function of this name */
} markers[] = {
    {"etext"},         {"_etext"},      {"__etext"},     {"runtime.etext"}, {"_edata"},
    {"runtime.edata"}, {"runtime.end"}, {"__bss_start"}, {"__data_start"},  {"_IO_stdin_used"},
    {"_init", true},   {"_fini"},       {"_end", true},  {"edata", true},
};

static bool has_markers(const struct profile *profile, bool even_common)
{
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if ((even_common || !markers[i].is_common) &&
            intern_find_text(&profile->strings, markers[i].name) != NONE)
            return true;
    return false;
}

void delimited_name(struct buffer *out, const char *binary, uint64_t start)
{
    buffer_cut(out, 0);
    buffer_format(out, "%s+%#" PRIx64, path_base(binary), start);
}

const char *frame_delimited_start(const struct profile *profile, const struct frame *frame)
{
    static const char mark[] = "+0x";
    if (frame->function == NONE || profile->functions.items[frame->function].file)
        return NULL;
    const struct location *location = &profile->locations.items[frame->location];
    if (!location->address || location->mapping == NONE)
        return NULL;
    const uint32_t id = profile->functions.items[frame->function].name;
    const char *name = profile_text(profile, id), *digits = name + intern_size(&profile->strings, id);
    while (digits > name && isxdigit((unsigned char)digits[-1]))
        digits--;
    if (!*digits || (size_t)(digits - name) <= strlen(mark) || !text_starts(digits - strlen(mark), mark))
        return NULL;
    const char *start = digits - strlen(mark), *binary = path_base(profile_binary(profile, frame->location));
    return !*binary || (text_starts(name, binary) && name + strlen(binary) == start) ? start : NULL;
}

bool location_is_nameless(const struct profile *profile, uint32_t location)
{
    const uint32_t *starts = profile->frame_starts.items + location;
    for (uint32_t at = starts[0]; at < starts[1]; at++) {
        const uint32_t function = profile->frames.items[at].function;
        if (function != NONE &&
            (profile->functions.items[function].name || profile->functions.items[function].system_name) &&
            !frame_delimited_start(profile, &profile->frames.items[at]))
            return false;
    }
    return true;
}

/* A tool that misnames an address may still give it a line: the last that its table has. */
static bool is_marker_here(const struct profile *profile, const struct frame *frame, bool is_common)
{
    const char *file = profile_text(profile, profile->functions.items[frame->function].file);
    const bool has_source = *file && *file != '?';
    const char *extension = strrchr(file, '.');
    if (!is_common)
        return !extension || !text_is_one_of(extension, ".py .js .mjs .ts .rb .php .lua .pl");
    /* Without an address, it takes another marker to show that the code is native. */
    return frame->line <= 0 && (profile->locations.items[frame->location].address ||
                                (!has_source && !profile->runtime && has_markers(profile, false)));
}

bool location_is_lumped(const struct profile *profile, uint32_t location)
{
    const struct frame *frame = &profile->frames.items[profile->frame_starts.items[location]];
    if (frame->function == NONE)
        return false;
    const struct function *function = &profile->functions.items[frame->function];
    const char *name = profile_text(profile, function->name ? function->name : function->system_name);
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (*name == *markers[i].name && text_equal(name, markers[i].name))
            return is_marker_here(profile, frame, markers[i].is_common);
    return false;
}

bool profile_may_have_lumps(const struct profile *profile)
{
    return has_markers(profile, true);
}
