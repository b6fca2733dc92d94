#include "ptui/analysis/origins.h"

#include "ptui/base/text.h"

#include <stdlib.h>

struct origins {
    const struct profile *profile;
};

struct origins *origins_find(const struct profile *profile, const char *pattern, struct error *error)
{
    (void)pattern, (void)error;
    struct origins *origins = memory_zeroed(1, sizeof *origins);
    origins->profile = profile;
    return origins;
}

struct origin origins_of_frame(const struct origins *origins, uint32_t frame)
{
    const struct profile *profile = origins->profile;
    const uint32_t function = profile->frames.items[frame].function;
    const char *name = function == NONE ? "" : profile_text(profile, profile->functions.items[function].name);
    return (struct origin){text_starts(name, "main.") ? OWNER_USER : OWNER_RUNTIME, CAUSE_NONE, NULL};
}

const char *origins_describe(const struct origins *origins)
{
    (void)origins;
    return "main";
}

void origins_free(struct origins *origins)
{
    free(origins);
}
