#include "log_writers.h"

#include <ctype.h>

enum { LONGEST_PREFIX = 512, EPOCH_DIGITS = 10 };

/* A date, a time or a counter, which changes from line to line. "[0]" is how some tools name a process. */
static bool is_stamp(struct slice word)
{
    if (slice_length(word) <= strlen("[99]") && *word.start == '[' && word.end[-1] == ']')
        return false;
    size_t digits = 0, run = 0;
    for (const char *at = word.start; at < word.end; at++) {
        run = isdigit((unsigned char)*at) ? run + 1 : 0;
        digits += run > 0;
        const bool is_clock = run == 2 && word.end - at > 4 && at[1] == ':' && at[4] == ':';
        if (is_clock ||
            (run == EPOCH_DIGITS && ((size_t)(at - word.start) < run || at[-EPOCH_DIGITS] != '-')))
            return true;
    }
    return digits && slice_is_all(word, DIGITS ":-+/.,[]()");
}

/* Puts the text's first words, but for stamps, in `words` with one blank between them. */
static struct slice steady_words(struct buffer *words, struct slice text, size_t enough)
{
    buffer_cut(words, 0);
    for (text = slice_trim(text); slice_length(text) && words->length <= enough; text = slice_trim(text)) {
        struct slice word = {text.start, text.start};
        while (word.end < text.end && !field_is_blank(*word.end))
            word.end++;
        if (!is_stamp(word)) {
            buffer_add(words, words->length ? " " : "");
            buffer_add_bytes(words, word.start, slice_length(word));
        }
        text.start = word.end;
    }
    return slice_of(buffer_text(words));
}

static uint32_t find_known(struct log_writers *writers, struct slice line)
{
    const struct slice words = steady_words(&writers->words, line, writers->longest);
    for (size_t end = slice_length(words) < writers->longest ? slice_length(words) : writers->longest; end;
         end--) {
        if (end < slice_length(words) && words.start[end] != ' ' && !strchr("|:]>", words.start[end - 1]))
            continue;
        buffer_cut(&writers->words, end);
        const uint32_t prefix = intern_find_text(&writers->prefixes, writers->words.bytes);
        if (prefix != NONE)
            return writers->writers.items[prefix];
    }
    return NONE;
}

static uint32_t add_prefix(struct log_writers *writers, struct slice words, uint32_t writer)
{
    const uint32_t prefix = intern_add(&writers->prefixes, words.start, slice_length(words));
    if (prefix == writers->writers.count)
        vec_push(&writers->writers, writer);
    writers->longest = slice_length(words) > writers->longest ? slice_length(words) : writers->longest;
    return prefix;
}

static uint32_t add_writer(struct log_writers *writers, struct slice prefix)
{
    struct slice words = steady_words(&writers->words, prefix, LONGEST_PREFIX);
    if (slice_length(words) > LONGEST_PREFIX)
        words.end = words.start;
    if (!slice_length(words) && !writers->names.count)
        writers->rule = WRITERS_ONE;
    const uint32_t known = add_prefix(writers, words, (uint32_t)writers->names.count);
    if (writers->writers.items[known] == writers->names.count) {
        vec_push(&writers->names, known);
        writers->newest_has_call = false;
    }
    return writers->writers.items[known];
}

/* A program that logs a dump puts words of its own before the first heading. The call below shows how much of
 * that was the prefix. */
static uint32_t shorten_newest(struct log_writers *writers, struct slice prefix)
{
    const uint32_t newest = (uint32_t)writers->names.count - 1;
    const char *known = intern_text(&writers->prefixes, writers->names.items[newest]);
    const struct slice words = steady_words(&writers->words, prefix, LONGEST_PREFIX);
    if (writers->newest_has_call || !slice_length(words) || !text_starts(known, words.start) ||
        known[slice_length(words)] != ' ')
        return NONE;
    writers->names.items[newest] = add_prefix(writers, words, newest);
    return newest;
}

/* Returns the writer whose lines have no prefix, or NONE. */
static uint32_t find_unprefixed(const struct log_writers *writers)
{
    const uint32_t prefix = intern_find_text(&writers->prefixes, "");
    return prefix < writers->writers.count ? writers->writers.items[prefix] : NONE;
}

uint32_t log_writers_find(struct log_writers *writers, struct slice line)
{
    if (writers->rule == WRITERS_ONE)
        return (uint32_t)writers->names.count - 1;
    uint32_t writer = find_known(writers, line);
    struct goroutine_heading heading;
    if (writer == NONE && goroutine_parse_heading(line, &heading))
        return add_writer(writers, heading.prefix);
    struct slice name;
    if (!writers->names.count || (writer != NONE && writers->newest_has_call) ||
        !goroutine_parse_call(line, &name))
        return writer != NONE || !writers->names.count ? writer : find_unprefixed(writers);
    if (writer == NONE)
        writer = shorten_newest(writers, (struct slice){line.start, name.start});
    writers->newest_has_call |= writer == writers->names.count - 1;
    if (writers->rule == WRITERS_UNDECIDED)
        writers->rule = writer == NONE && writers->names.count == 1 ? WRITERS_ONE : WRITERS_BY_PREFIX;
    if (writers->rule == WRITERS_ONE)
        return 0;
    return writer != NONE ? writer : find_unprefixed(writers);
}

struct slice log_writers_name(const struct log_writers *writers, uint32_t writer)
{
    struct slice name = slice_of(intern_text(&writers->prefixes, writers->names.items[writer]));
    while (slice_length(name) && strchr(" |:>", name.end[-1]))
        name.end--;
    if (slice_starts(name, "[") && slice_find(name, "]") == name.end - 1)
        name = (struct slice){name.start + 1, name.end - 1};
    return name;
}

struct slice log_writers_program(const struct log_writers *writers, uint32_t writer)
{
    const struct slice name = log_writers_name(writers, writer);
    const char *open = memrchr(name.start, '[', slice_length(name));
    const bool has_pid = open && open > name.start && open[-1] != ' ' && slice_ends(name, "]") &&
                         slice_is_all((struct slice){open + 1, name.end - 1}, DIGITS);
    return (struct slice){name.start, has_pid ? open : name.end};
}

void log_writers_free(struct log_writers *writers)
{
    intern_free(&writers->prefixes);
    vec_free(&writers->writers);
    vec_free(&writers->names);
    buffer_free(&writers->words);
}
