#include "ptui/profile/nameless.h"

#include "ptui/base/text.h"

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
    if (text_is_one_of(name,
                       "etext _etext __etext runtime.etext _edata __bss_start __data_start _IO_stdin_used"))
        return true;
    /* A script may well have functions of these names, but then they have no address. */
    return profile->locations.items[location].address && text_is_one_of(name, "_init _fini _end edata");
}
