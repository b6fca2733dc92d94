/* Folded stacks, with one count or with the two of a differential file. */
#include <inttypes.h>
#include <math.h>

#include "folded_line.h"
#include "folded_stack.h"
#include "ptui/base/units.h"
#include "stack_texts.h"

/* A line that ends in two numbers. Only the whole file tells whether the first belongs to the name. */
struct held_line {
    struct slice stack; /* with the first number */
    struct folded_count count;
};

struct reader {
    struct lines *lines;
    struct folded_stacks stacks;
    VEC(int32_t) billionths; /* by sample, up to the last that has any */
    bool lost_fraction, has_heading;
    const char *type, *unit; /* where Austin's heading gives them */
    enum meaning meaning;

    struct arena held_texts;
    VEC(struct held_line) held;
    uint64_t rows, paired_rows, first_single_row;

    uint64_t log_line; /* a likely one: it reads as words, and stands above or below all stacks of several
                          frames */
    uint32_t log_sample;
    bool log_is_above, has_stacks, follows_other_text;
};

static void add_sample(struct reader *reader, struct slice stack, struct folded_count count, bool is_base)
{
    struct builder *builder = reader->stacks.builder;
    const struct builder_stack locations = folded_take_stack(&reader->stacks, stack);
    if (is_base)
        stack_text_label(builder, BASE_LABEL_KEY, slice_of("true"));
    if (count.billionths) {
        while (reader->billionths.count < profile_sample_count(builder->profile))
            vec_push(&reader->billionths, 0);
        vec_push(&reader->billionths, is_base ? -count.billionths : count.billionths);
    }
    reader->lost_fraction |= count.vanished;
    const int64_t value = is_base ? -count.whole : count.whole;
    builder_add_sample(builder, &(struct builder_sample){locations, &value, 1, builder_end_labels(builder)});
}

static void release_held(struct reader *reader, bool as_pairs)
{
    for (size_t i = 0; i < reader->held.count; i++) {
        struct held_line line = reader->held.items[i];
        struct folded_count before;
        if (as_pairs && folded_take_count(&line.stack, &before))
            add_sample(reader, line.stack, before, true);
        add_sample(reader, line.stack, line.count, false);
    }
    reader->held.count = 0;
}

/* In a differential file no stack comes twice, and no leaf is a caller elsewhere with its number. */
static bool held_are_pairs(const struct reader *reader)
{
    struct intern stacks = {0}, callers = {0};
    for (size_t i = 0; i < reader->held.count; i++) {
        struct slice stack = reader->held.items[i].stack;
        struct folded_count count;
        folded_take_count(&stack, &count);
        intern_add(&stacks, stack.start, slice_length(stack));
        for (const char *end; (end = memchr(stack.start, ';', slice_length(stack))); stack.start = end + 1)
            intern_add(&callers, stack.start, (size_t)(end - stack.start));
    }
    bool are_pairs = intern_count(&stacks) == reader->held.count;
    for (size_t i = 0; are_pairs && i < reader->held.count; i++) {
        const char *stack = reader->held.items[i].stack.start, *semicolon = strrchr(stack, ';');
        are_pairs = intern_find_text(&callers, semicolon ? semicolon + 1 : stack) == NONE;
    }
    intern_free(&stacks);
    intern_free(&callers);
    return are_pairs;
}

static void settle_columns(struct reader *reader)
{
    struct profile *profile = reader->stacks.builder->profile;
    const bool are_pairs = reader->held.count && held_are_pairs(reader);
    if (are_pairs)
        profile_add_note(
            profile, "format",
            "%s has two numbers on every line, which were read as counts before and after. If the "
            "first is part of a name, put a semicolon after it.",
            profile->name);
    else if (reader->held.count)
        profile_add_note(
            profile, "format",
            "%s has two numbers on every line. The first was read as part of the name, because it "
            "tells stacks apart. If it is a count, give each stack one line.",
            profile->name);
    else if (reader->paired_rows > 2 * (reader->rows - reader->paired_rows))
        profile_add_note(profile, "format",
                         "%s has two numbers on most lines but one on line %" PRIu64
                         ", so the first was read as part of the name. If they are counts before and after, "
                         "mend that line.",
                         profile->name, reader->first_single_row);
    release_held(reader, are_pairs);
}

/* One word and a number is commonly a stack, unless it is such a word as "total" or other text is near. */
static bool may_be_log_line(const struct reader *reader, enum folded_shape shape, struct slice name)
{
    static const char words[] =
        "total Total TOTAL count Count samples Samples lost Lost dropped Dropped pid PID "
        "exit status Status elapsed Elapsed duration Duration port line error Error";
    return shape == FOLDED_WORDS || shape == FOLDED_PHRASE ||
           (shape == FOLDED_NAME &&
            (reader->follows_other_text || text_among(words, name.start, slice_length(name))));
}

static void track_log_line(struct reader *reader, enum folded_shape shape, struct slice name)
{
    if (shape == FOLDED_STACK) {
        reader->has_stacks = true;
        reader->log_line = reader->log_is_above ? reader->log_line : 0;
    } else if (!reader->log_line && may_be_log_line(reader, shape, name)) {
        reader->log_line = reader->lines->number;
        reader->log_sample = (uint32_t)reader->rows;
        reader->log_is_above = !reader->has_stacks;
    }
}

static void note_log_line(const struct reader *reader)
{
    struct profile *profile = reader->stacks.builder->profile;
    if (!reader->has_stacks && reader->rows && !reader->has_heading)
        profile_add_note(
            profile, "format",
            "%s was read as folded stacks, but no function in it has a caller. Check that it is a profile.",
            profile->name);
    if (!reader->log_line || !reader->has_stacks || profile_sample_count(profile) != reader->rows)
        return;
    const uint32_t *starts = profile->stack_starts.items + reader->log_sample;
    if (starts[0] == starts[1])
        return;
    size_t uses = 0;
    for (size_t at = 0; at < profile->stacks.count; at++)
        uses += profile->stacks.items[at] == profile->stacks.items[starts[0]];
    if (uses == 1)
        profile_add_note(profile, "format",
                         "%s: line %" PRIu64
                         " was read as a stack of one function, since it ends in a number. "
                         "If it is a log line, delete it: the total includes that number.",
                         profile->name, reader->log_line);
}

static void read_row(struct reader *reader, struct slice stack, struct folded_count count)
{
    struct slice rest = stack;
    struct folded_count before;
    const bool is_pair =
        slice_length(stack) && strchr(DIGITS, stack.end[-1]) && folded_take_count(&rest, &before);
    reader->rows++;
    reader->paired_rows += is_pair;
    if (reader->paired_rows == reader->rows) {
        const char *copy = arena_copy(&reader->held_texts, stack.start, slice_length(stack));
        vec_push(&reader->held, (struct held_line){slice_of(copy), count});
        return;
    }
    if (!is_pair && !reader->first_single_row)
        reader->first_single_row = reader->lines->number;
    release_held(reader, false);
    add_sample(reader, stack, count, false);
}

static bool read_comment(struct reader *reader, struct slice line, struct error *error)
{
    struct profile *profile = reader->stacks.builder->profile;
    reader->has_heading |= slice_starts(line, AUSTIN_HEADING);
    if (!reader->has_heading) {
        lines_skip(reader->lines);
        return true;
    }
    profile->runtime = PROFILE_RUNTIME_PYTHON;
    int64_t microseconds = 0;
    if (slice_starts(line, "# mode: full"))
        return lines_refuse(reader->lines, "says that Austin ran with --full; record again without it",
                            error);
    if (slice_starts(line, "# mode: wall") || slice_starts(line, "# mode: cpu")) {
        reader->type = slice_starts(line, "# mode: cpu") ? "cpu" : "wall";
        reader->meaning = slice_starts(line, "# mode: cpu") ? MEANS_CPU : MEANS_WALL;
        reader->unit = "microseconds";
    } else if (slice_starts(line, "# mode: memory")) {
        reader->type = "memory change";
        reader->meaning = MEANS_OTHER;
        reader->unit = "bytes";
    }
    const char *at = line.start + 1;
    if (field_match(&at, "duration: #", &microseconds) && microseconds > 0)
        unit_scale(microseconds, 1e3, &profile->duration_nanos);
    const uint32_t comment =
        stack_text_keep(reader->stacks.builder, slice_trim((struct slice){line.start + 1, line.end}));
    profile_add_comment(profile, profile_text(profile, comment));
    return true;
}

static bool read_line(struct reader *reader, struct error *error)
{
    struct lines *lines = reader->lines;
    struct slice line = slice_trim((struct slice){lines->text, lines->text + lines->length});
    struct folded_count count;
    const enum folded_shape shape = folded_parse(&line, &count);
    if (shape == FOLDED_COMMENT)
        return read_comment(reader, line, error);
    if (shape == FOLDED_BROKEN)
        return lines_refuse(lines, "does not end in a count such as 12 or 1.5 that fits in 64 bits", error);
    if (shape < FOLDED_EMPTY) {
        reader->follows_other_text |= shape == FOLDED_OTHER_TEXT;
        lines_skip(lines);
        return true;
    }
    track_log_line(reader, shape, line);
    reader->follows_other_text = false;
    read_row(reader, line, count);
    return true;
}

/* Values are whole numbers, so fractions need a finer unit: the coarsest that holds them, if the sum fits. */
static void keep_fractions(struct reader *reader)
{
    static const char *const units[] = {"count", "thousandths", "millionths", "billionths"};
    struct profile *profile = reader->stacks.builder->profile;
    double sum = 0;
    for (size_t i = 0; reader->billionths.count && i < profile->values.count; i++)
        sum += fabs((double)profile->values.items[i]) + 1;
    int32_t scale = 1;
    size_t unit = 0;
    for (size_t i = 0; i < reader->billionths.count; i++) {
        const int32_t part = reader->billionths.items[i];
        for (; part % (BILLION / scale) && !reader->type && sum * scale * 1000 < 0x1p61; scale *= 1000)
            unit++;
        reader->lost_fraction |= part % (BILLION / scale) != 0;
    }
    for (size_t i = 0; reader->billionths.count && sum < 0x1p62 && i < profile->values.count; i++) {
        const double part = i < reader->billionths.count ? reader->billionths.items[i] : 0;
        profile->values.items[i] = profile->values.items[i] * scale + llround(part * scale / BILLION);
    }
    if (reader->lost_fraction)
        profile_add_note(profile, "format", "%s has counts with more decimals than fit. They were rounded.",
                         profile->name);
    if (reader->type)
        profile_add_known_metric(profile, reader->type, reader->unit, reader->meaning);
    else
        profile_add_metric(profile, PLAIN_COUNT, units[unit]);
}

bool folded_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct error *error = context->error;
    struct reader reader = {.lines = lines, .stacks.builder = context->builder};
    bool ok = true;
    while (ok && lines_next(lines))
        ok = read_line(&reader, error);
    if (ok) {
        settle_columns(&reader);
        note_log_line(&reader);
        keep_fractions(&reader);
        lines_note_ending(lines, context->builder->profile);
    }
    folded_stacks_free(&reader.stacks);
    arena_free(&reader.held_texts);
    vec_free(&reader.held);
    vec_free(&reader.billionths);
    return ok;
}
