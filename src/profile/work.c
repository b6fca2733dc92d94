#include "ptui/profile/work.h"

double work_source_share(const struct work *work, size_t source, uint32_t sample)
{
    if (!work->source_shares)
        return (double)work->by_source.items[source] / (double)work->ops;
    const size_t functions = intern_count(&work->functions);
    const uint32_t function = work_function_of(work, sample);
    return work->source_shares[source * (functions + 1) + (function == NONE ? functions : function)];
}

void work_free(struct work *work)
{
    vec_free(&work->by_source);
    intern_free(&work->names);
    vec_free(&work->benchmarks);
    intern_free(&work->functions);
    free(work->function_of);
    free(work->source_shares);
    free(work->likely_options);
}
