/* Node, through node_hook.cjs. */
#include "profilers.h"
#include "record/common/harvest.h"

static const uint8_t hook[] = {
#include "node_hook.cjs.inc"
};

enum take_outcome node_run(struct take *take, struct error *error)
{
    static const char hint[] = "Node must get to its own end or to Ctrl-C, which a crash or a kill prevents.";
    if (!take_write(take, "ptui.cjs", hook, sizeof hook, error))
        return TAKE_FAILED;
    const char *quote = strchr(take->scratch, ' ') ? "\"" : "";
    take_prepend(take, "NODE_OPTIONS",
                 take_text(take, "--require=%s%s/ptui.cjs%s", quote, take->scratch, quote), " ");
    const bool is_heap = take->options->kind == RECORD_HEAP;
    if (is_heap)
        vec_push(&take->launch.settings, "PTUI_RECORD=heap");
    take->marks_interrupt = true;
    take->extension = is_heap ? "heapprofile" : "cpuprofile";
    if (!take_run(take, error))
        return TAKE_FAILED;
    text_vec files = harvest_list(take, ".json");
    const bool ok = (files.count > 1 ? harvest_sum : harvest_file)(take, ".json", hint, error);
    vec_free(&files);
    return ok ? TAKE_DONE : TAKE_FAILED;
}
