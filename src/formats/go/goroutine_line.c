#include "goroutine_line.h"

#include <ctype.h>

#include "labels.h"

/* Go 1.26 puts a goroutine's own labels inside the brackets, and later releases after them. */
static bool split_status(struct slice text, struct goroutine_heading *heading)
{
    const bool are_outside = slice_ends(text, "}:");
    const char *opening = are_outside ? "] {" : " labels:{", *labels = slice_find(text, opening);
    heading->status = (struct slice){text.start, labels ? labels : text.end - strlen("]:")};
    heading->labels = labels ? labels + strlen(opening) : NULL;
    return labels || !are_outside;
}

bool goroutine_parse_heading(struct slice line, struct goroutine_heading *heading)
{
    if (!slice_ends(line, "]:") && !slice_ends(line, "}:"))
        return false;
    for (const char *start = line.start; (start = slice_find((struct slice){start, line.end}, "goroutine "));
         start++) {
        const char *at = start;
        if (!field_match(&at, "goroutine # ", &heading->id) || (*at != '[' && !text_starts(at, "gp=")))
            continue;
        const char *bracket = slice_find((struct slice){at, line.end}, "[");
        heading->prefix = (struct slice){line.start, start};
        return bracket && split_status((struct slice){bracket + 1, line.end}, heading);
    }
    return false;
}

static void label_detail(struct builder *builder, struct slice detail)
{
    struct profile *profile = builder->profile;
    const char *at = detail.start;
    int64_t minutes = 0;
    if (field_match(&at, "# minute", &minutes)) {
        const uint32_t key = profile_intern(profile, "wait");
        builder_push_label(builder, (struct label){minutes, key, .unit = profile_intern(profile, "minutes")});
    } else if (slice_starts(detail, "locked to thread")) {
        stack_text_label(builder, "locked_to_thread", slice_of("true"));
    } else {
        stack_text_label(builder, "detail", detail);
    }
}

void goroutine_push_labels(struct builder *builder, const struct goroutine_heading *heading)
{
    struct slice status = heading->status;
    for (bool is_first = true; status.start < status.end; is_first = false) {
        const char *comma = slice_find(status, ",");
        struct slice part = slice_trim((struct slice){status.start, comma ? comma : status.end});
        status.start = comma ? comma + 1 : status.end;
        /* That the collector is looking at the stack says nothing about the goroutine. */
        part.end -= slice_ends(part, " (scan)") ? strlen(" (scan)") : 0;
        if (is_first)
            stack_text_label(builder, GOROUTINE_STATE_KEY, part);
        else
            label_detail(builder, part);
    }
    if (heading->labels)
        go_labels_push(builder, heading->labels);
}

bool goroutine_parse_call(struct slice line, struct slice *name)
{
    const char *group = slice_last_group(line);
    if (!group || (group + 2 < line.end &&
                   !slice_is_all((struct slice){group + 1, line.end - 1}, HEX_DIGITS "x{}, .?_")))
        return false;
    *name = slice_last_word((struct slice){line.start, group});
    return slice_length(*name) > 0;
}

bool goroutine_parse_place(struct slice line, bool has_prefix, struct goroutine_place *place)
{
    *place = (struct goroutine_place){0};
    for (struct slice word = slice_last_word(line);
         slice_starts(word, "+0x") || slice_starts(word, "fp=0x") || slice_starts(word, "sp=0x") ||
         slice_starts(word, "pc=0x");
         word = slice_last_word(line)) {
        place->has_offset = true;
        line.end = field_trim_end(line.start, word.start);
    }
    if (!slice_take_line_number(&line, &place->line))
        return false;
    /* rsyslog spells a tab so. */
    const char *tab = memrchr(line.start, '\t', slice_length(line)), *spelled = slice_find(line, "#011");
    if (tab)
        place->file = slice_trim((struct slice){tab, line.end});
    else if (spelled)
        place->file = (struct slice){spelled + strlen("#011"), line.end};
    else
        place->file = has_prefix ? slice_last_word(line) : line;
    return place->has_offset || slice_ends(line, ".go") || slice_ends(line, ".s") || slice_ends(line, ">") ||
           (slice_length(line) && !isdigit((unsigned char)line.end[-1]) && !slice_find(place->file, " "));
}

const char *goroutine_find_reason(struct slice line)
{
    static const char *const reasons[] = {"panic: ",  "fatal error: ", "SIGQUIT: ", "SIGABRT: ", "SIGSEGV: ",
                                          "SIGBUS: ", "SIGILL: ",      "SIGFPE: ",  "SIGTRAP: "};
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        const char *at = slice_find(line, reasons[i]);
        if (at && !slice_find(line, "[signal "))
            return at;
    }
    return NULL;
}
