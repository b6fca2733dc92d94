#include "ptui/profile/nameless.h"

#include "ptui/base/text.h"

/* Symbols that mark an edge of a program's code or data. */
static const struct {
    const char *name;
    bool needs_address; /* a script may well have a function of this name, but then it has no address */
} markers[] = {
    {"etext"},        {"_etext"},         {"__etext"},     {"runtime.etext"}, {"_edata"},     {"__bss_start"},
    {"__data_start"}, {"_IO_stdin_used"}, {"_init", true}, {"_fini", true},   {"_end", true}, {"edata", true},
};

bool location_is_nameless(const struct profile *profile, uint32_t location)
{
    const uint32_t *starts = profile->frame_starts.items + location;
    for (uint32_t at = starts[0]; at < starts[1]; at++) {
        const uint32_t function = profile->frames.items[at].function;
        if (function != NONE &&
            (profile->functions.items[function].name || profile->functions.items[function].system_name))
            return false;
    }
    return true;
}

bool location_is_lumped(const struct profile *profile, uint32_t location)
{
    const struct frame *frame = &profile->frames.items[profile->frame_starts.items[location]];
    if (frame->function == NONE || frame->line > 0)
        return false;
    const struct function *function = &profile->functions.items[frame->function];
    const char *name = profile_text(profile, function->name ? function->name : function->system_name);
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (*name == *markers[i].name && text_equal(name, markers[i].name))
            return !markers[i].needs_address || profile->locations.items[location].address;
    return false;
}

bool profile_may_have_lumps(const struct profile *profile)
{
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (intern_find_text(&profile->strings, markers[i].name) != NONE)
            return true;
    return false;
}
