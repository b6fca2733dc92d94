#include <inttypes.h>

#include "ptui/analysis/stacks.h"
#include "ptui/base/text.h"
#include "writers.h"

bool folded_as_text(const struct report *report, struct error *error)
{
    (void)error;
    struct folded folded = folded_build(report->analysis);
    struct buffer line = {0};
    for (size_t i = 0; i < folded.stacks.count; i++) {
        const struct folded_stack *stack = &folded.stacks.items[i];
        buffer_cut(&line, 0);
        for (size_t depth = 0; depth < stack->depth; depth++) {
            const size_t start = line.length + (depth > 0);
            buffer_join(&line, ";", analysis_node(report->analysis, stack->nodes[depth])->label);
            /* The format has no escape for its separator. */
            for (char *at = line.bytes + start; (at = strchr(at, ';'));)
                *at = ':';
        }
        utf8_print(report->out, buffer_text(&line));
        fprintf(report->out, " %" PRId64 "\n",
                analysis_divided(report->analysis, stack->figures.summed.flat));
    }
    buffer_free(&line);
    folded_free(&folded);
    return true;
}

bool folded_as_json(const struct report *report, struct error *error)
{
    (void)error;
    struct folded folded = folded_build(report->analysis);
    struct json json = json_begin_report(report);
    json_begin_array(&json, "stacks");
    for (size_t i = 0; i < folded.stacks.count; i++) {
        const struct folded_stack *stack = &folded.stacks.items[i];
        json_begin_object(&json, NULL);
        json_labels_of(&json, report, "stack", stack->nodes, stack->depth);
        json_value(&json, report, "value", stack->figures.summed.flat);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_report(&json);
    folded_free(&folded);
    return true;
}
