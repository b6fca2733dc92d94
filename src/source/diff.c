/* Heckel's method ("A technique for isolating differences between files", CACM 21(4), 1978) pairs the lines
 * that each text has once, and their equal neighbours. What lies between is aligned for the most likeness,
 * as by Needleman and Wunsch. */
#include "ptui/source/diff.h"

#include "ptui/base/buffer.h"
#include "ptui/base/hash.h"
#include "ptui/base/intern.h"

enum { BASE, SUBJECT, TEXTS };

enum {
    TELLING_LENGTH = 8, /* a shorter line, such as "break", may be unique by chance */
    WINDOW = 192,       /* lines of a gap that are aligned at a time */
    OUTLINE_WORDS = 4,
    EQUAL = 100, /* the likeness of equal lines, */
    ALIKE = 55,  /* and the least at which one is taken for an edit of the other */
};

static const char white_space[] = " \t\f\v\r";

struct text {
    const struct source_file *file;
    int32_t count;
    uint32_t *kinds;   /* by line; equal lines have one */
    int32_t *partners; /* by line, from 0 to one past the last */
};

/* A line in few bits, one for each pair of adjacent characters. */
struct outline {
    uint64_t pairs[OUTLINE_WORDS];
    int pair_count;
    uint32_t kind;
    bool has_code;
};

struct differ {
    struct text texts[TEXTS];
    struct intern kinds;
    struct outline outlines[TEXTS][WINDOW];
    uint16_t best[WINDOW + 1][WINDOW + 1]; /* the most likeness that the rest of a window can have */
};

/* Lines from `first` up to, not including, `end`. */
struct span {
    int32_t first, end;
};

static void squeeze(struct buffer *out, const char *line)
{
    buffer_cut(out, 0);
    for (size_t length; *(line += strspn(line, white_space)); line += length) {
        length = strcspn(line, white_space);
        buffer_add_bytes(out, line, length);
    }
}

static struct text read_text(struct intern *kinds, const struct source_file *file)
{
    const int32_t count = source_line_count(file);
    const struct text text = {file, count, memory_zeroed((size_t)count + 1, sizeof *text.kinds),
                              memory_zeroed((size_t)count + 2, sizeof *text.partners)};
    struct buffer squeezed = {0};
    for (int32_t line = 1; line <= count; line++) {
        squeeze(&squeezed, source_line(file, line));
        text.kinds[line] = intern_add_text(kinds, buffer_text(&squeezed));
    }
    buffer_free(&squeezed);
    return text;
}

static bool is_free(const struct text *text, int32_t line)
{
    return line >= 1 && line <= text->count && !text->partners[line];
}

static void pair(struct text *texts, int32_t base, int32_t subject)
{
    texts[BASE].partners[base] = subject;
    texts[SUBJECT].partners[subject] = base;
}

static void pair_unique_lines(struct differ *differ)
{
    enum { SEVERAL = -1 };
    int32_t(*only)[TEXTS] = memory_zeroed(intern_count(&differ->kinds), sizeof *only);
    for (size_t side = 0; side < TEXTS; side++) {
        for (int32_t line = 1; line <= differ->texts[side].count; line++) {
            int32_t *seen = &only[differ->texts[side].kinds[line]][side];
            *seen = *seen ? SEVERAL : line;
        }
    }
    for (uint32_t kind = 0; kind < intern_count(&differ->kinds); kind++)
        if (only[kind][BASE] > 0 && only[kind][SUBJECT] > 0 &&
            intern_size(&differ->kinds, kind) >= TELLING_LENGTH)
            pair(differ->texts, only[kind][BASE], only[kind][SUBJECT]);
    free(only);
}

/* Returns the line of the subject that stands one `step` from the partner of the base's line, or -1.
 * The two starts count as partners, and so do the two ends. */
static int32_t beside_partner(const struct text *texts, int32_t line, int step)
{
    if (line < 1)
        return step;
    if (line > texts[BASE].count)
        return texts[SUBJECT].count + 1 + step;
    return texts[BASE].partners[line] ? texts[BASE].partners[line] + step : -1;
}

static void pair_neighbours(struct text *texts, int step)
{
    const struct text *base = &texts[BASE], *subject = &texts[SUBJECT];
    for (int32_t line = step > 0 ? 1 : base->count; line >= 1 && line <= base->count; line += step) {
        const int32_t other = beside_partner(texts, line - step, step);
        if (is_free(base, line) && is_free(subject, other) && base->kinds[line] == subject->kinds[other])
            pair(texts, line, other);
    }
}

static struct outline outline_of(const struct differ *differ, const struct text *text, int32_t line)
{
    struct outline outline = {.kind = text->kinds[line], .has_code = source_line_has_code(text->file, line)};
    const unsigned char *at = (const unsigned char *)intern_text(&differ->kinds, outline.kind);
    for (; at[0] && at[1]; at++) {
        const uint64_t bit = hash_number((uint64_t)at[0] << 8 | at[1]) % (UINT64_C(64) * OUTLINE_WORDS);
        outline.pairs[bit / 64] |= UINT64_C(1) << bit % 64;
    }
    for (size_t i = 0; i < OUTLINE_WORDS; i++)
        outline.pair_count += __builtin_popcountll(outline.pairs[i]);
    return outline;
}

/* Dice's coefficient, or 0 for lines that are not to be paired. A blank line or a brace counts for little. */
static int likeness(const struct outline *a, const struct outline *b)
{
    if (a->kind == b->kind)
        return a->pair_count > 1 ? EQUAL : ALIKE / 4;
    if (a->has_code != b->has_code || !a->pair_count)
        return 0;
    int shared = 0;
    for (size_t i = 0; i < OUTLINE_WORDS; i++)
        shared += __builtin_popcountll(a->pairs[i] & b->pairs[i]);
    const int alike = 2 * (EQUAL - 1) * shared / (a->pair_count + b->pair_count);
    return alike >= ALIKE ? alike : 0;
}

static void score_window(struct differ *differ, const int32_t *sizes)
{
    for (int32_t i = sizes[BASE]; i >= 0; i--) {
        for (int32_t j = sizes[SUBJECT]; j >= 0; j--) {
            int best = 0;
            if (i < sizes[BASE] && j < sizes[SUBJECT]) {
                best = differ->best[i + 1][j + 1] +
                       likeness(&differ->outlines[BASE][i], &differ->outlines[SUBJECT][j]);
                best = differ->best[i + 1][j] > best ? differ->best[i + 1][j] : best;
                best = differ->best[i][j + 1] > best ? differ->best[i][j + 1] : best;
            }
            differ->best[i][j] = (uint16_t)best;
        }
    }
}

/* Aligns the start of a gap and moves past it. Of a window that cuts the gap, only the first half holds. */
static void align_window(struct differ *differ, struct span *gap)
{
    int32_t sizes[TEXTS], trusted[TEXTS];
    for (size_t side = 0; side < TEXTS; side++) {
        const int32_t size = gap[side].end - gap[side].first;
        sizes[side] = size > WINDOW ? WINDOW : size;
        trusted[side] = size > WINDOW ? WINDOW / 2 : size;
        for (int32_t i = 0; i < sizes[side]; i++)
            differ->outlines[side][i] = outline_of(differ, &differ->texts[side], gap[side].first + i);
    }
    score_window(differ, sizes);
    int32_t i = 0, j = 0;
    while (i < trusted[BASE] && j < trusted[SUBJECT]) {
        const int alike = likeness(&differ->outlines[BASE][i], &differ->outlines[SUBJECT][j]);
        const int without_base = differ->best[i + 1][j], without_subject = differ->best[i][j + 1];
        const bool base_is_longer =
            gap[BASE].end - gap[BASE].first - i > gap[SUBJECT].end - gap[SUBJECT].first - j;
        if (alike && differ->best[i][j] == differ->best[i + 1][j + 1] + alike)
            pair(differ->texts, gap[BASE].first + i++, gap[SUBJECT].first + j++);
        else if (without_base > without_subject || (without_base == without_subject && base_is_longer))
            i++;
        else
            j++;
    }
    gap[BASE].first += i;
    gap[SUBJECT].first += j;
}

/* Returns the unpaired lines from `line` on, in the direction of `step`. */
static struct span free_span(const struct text *text, int32_t line, int step)
{
    int32_t past = line;
    while (is_free(text, past))
        past += step;
    return step > 0 ? (struct span){line, past} : (struct span){past + 1, line + 1};
}

/* Aligns each gap of the base with the one that follows, or precedes, the same line in the subject. */
static void align_gaps(struct differ *differ, int step)
{
    const struct text *texts = differ->texts;
    for (int32_t line = 1; line <= texts[BASE].count; line++) {
        const struct span own = free_span(&texts[BASE], line, 1);
        if (own.first == own.end)
            continue;
        const int32_t beside = beside_partner(texts, step > 0 ? own.first - 1 : own.end, step);
        struct span gap[TEXTS] = {own, free_span(&texts[SUBJECT], beside, step)};
        /* A gap that is enclosed alike on both sides has been through the first pass. */
        const bool is_done = step < 0 && beside_partner(texts, own.first - 1, 1) == gap[SUBJECT].first;
        while (!is_done && gap[BASE].first < gap[BASE].end && gap[SUBJECT].first < gap[SUBJECT].end)
            align_window(differ, gap);
        line = own.end;
    }
}

struct source_diff source_diff_compute(struct source_file *base, struct source_file *subject)
{
    struct differ *differ = memory_zeroed(1, sizeof *differ);
    struct text *texts = differ->texts;
    texts[BASE] = read_text(&differ->kinds, base);
    texts[SUBJECT] = read_text(&differ->kinds, subject);
    pair_unique_lines(differ);
    pair_neighbours(texts, 1);
    pair_neighbours(texts, -1);
    align_gaps(differ, 1);
    align_gaps(differ, -1);
    const struct source_diff diff = {source_share(base), source_share(subject), texts[BASE].partners,
                                     texts[SUBJECT].partners};
    free(texts[BASE].kinds);
    free(texts[SUBJECT].kinds);
    intern_free(&differ->kinds);
    free(differ);
    return diff;
}

enum line_change source_diff_change(const struct source_diff *diff, int32_t line)
{
    if (!diff->base_line_of[line])
        return LINE_ADDED;
    const char *then = source_line(diff->base, diff->base_line_of[line]),
               *now = source_line(diff->subject, line);
    for (;; then++, now++) {
        then += strspn(then, white_space);
        now += strspn(now, white_space);
        if (*then != *now || !*now)
            return *then == *now ? LINE_SAME : LINE_CHANGED;
    }
}

void source_diff_free(struct source_diff *diff)
{
    source_free(diff->base);
    source_free(diff->subject);
    free(diff->line_of);
    free(diff->base_line_of);
    *diff = (struct source_diff){0};
}
