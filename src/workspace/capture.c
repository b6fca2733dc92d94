#include "ptui/workspace/capture.h"

struct capture *capture_create(void)
{
    struct capture *capture = memory_zeroed(1, sizeof *capture);
    capture->holders = 1;
    return capture;
}

struct capture *capture_retain(struct capture *capture)
{
    capture->holders++;
    return capture;
}

void capture_release(struct capture *capture)
{
    if (!capture || --capture->holders > 0)
        return;
    for (size_t i = 0; i < capture->recent.count; i++)
        profile_free(capture->recent.profiles[i]);
    for (enum live_view view = 0; view < VIEW_COUNT; view++)
        catalog_release(capture->catalogs[view]);
    binaries_free(capture->binaries);
    profile_free(capture->first);
    profile_free(capture->sum);
    profile_free(capture->base);
    profile_free(capture->subject);
    free(capture);
}
