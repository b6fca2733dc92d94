#include "ptui/analysis/views/stacks.h"
#include "ptui/base/text.h"
#include "writers.h"

/* The format has no escapes, so these are ptui's own, for only what a reader would take wrongly. */
static void add_name(struct buffer *line, const char *name, bool hides_blanks)
{
    const bool starts_line = !line->length;
    for (const char *at = name; *at; at++) {
        const bool mimics_escape =
            *at == '\\' && at[1] == 'x' && at[2] && at[3] && text_among("3b 20 23 5c", at + 2, 2);
        if (*at == ';' || mimics_escape || (*at == '#' && starts_line && at == name) ||
            (*at == ' ' && (hides_blanks || at == name || !at[1])))
            buffer_format(line, "\\x%02x", (unsigned)*at);
        else
            buffer_add_bytes(line, at, 1);
    }
}

static bool ends_in_number(const char *name)
{
    const char *blank = strrchr(name, ' ');
    return blank && blank[1] && !blank[1 + strspn(blank + 1, "0123456789.-")];
}

/* Alone on its line, such a name would pass for a log line. */
static bool reads_as_prose(const char *name)
{
    const char *blank = strchr(name, ' ');
    return blank && (strstr(name, ": ") || (!strchr("[(", *name) && strchr(blank + 1, ' ')));
}

bool folded_as_text(const struct report *report, struct error *error)
{
    (void)error;
    const struct result *result = report->result;
    struct folded folded = folded_build(result);
    /* If every line ended in two numbers, they would be read as a comparison. */
    bool mimics_pairs = true;
    for (size_t i = 0; mimics_pairs && i < folded.stacks.count; i++) {
        const struct folded_stack *stack = &folded.stacks.items[i];
        mimics_pairs =
            stack->depth && ends_in_number(result_node(result, stack->nodes[stack->depth - 1])->label);
    }
    struct buffer line = {0};
    for (size_t i = 0; i < folded.stacks.count; i++) {
        const struct folded_stack *stack = &folded.stacks.items[i];
        buffer_cut(&line, 0);
        for (size_t depth = 0; depth < stack->depth; depth++) {
            const char *name = result_node(result, stack->nodes[depth])->label;
            buffer_add(&line, depth ? ";" : "");
            add_name(&line, name,
                     (mimics_pairs && ends_in_number(name)) || (stack->depth == 1 && reads_as_prose(name)));
        }
        utf8_print(report->out, buffer_text(&line));
        fprintf(report->out, " %s\n",
                unit_exact(result_divided(result, stack->figures.summed.flat), result_summary(result)->unit)
                    .text);
    }
    buffer_free(&line);
    folded_free(&folded);
    return true;
}

bool folded_as_json(const struct report *report, struct error *error)
{
    (void)error;
    struct folded folded = folded_build(report->result);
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
    json_end_document(&json);
    folded_free(&folded);
    return true;
}
