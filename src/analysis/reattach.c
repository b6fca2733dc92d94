#include "reattach.h"

#include <stdlib.h>

struct reattachment reattach_plan(const struct profile *profile, const struct task *task)
{
    (void)profile, (void)task;
    return (struct reattachment){0};
}

void reattachment_free(struct reattachment *reattachment)
{
    free(reattachment->run_of);
    vec_free(&reattachment->run_starts);
    vec_free(&reattachment->frames);
}
