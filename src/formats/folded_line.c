#include "folded_line.h"

#include <ctype.h>

#include "ptui/formats/foreign.h"

enum { DECIMALS = 9, MAX_EXPONENT = 400 };

/* `place` is the power of ten of the first digit. */
static bool add_digits(struct slice digits, int64_t place, struct folded_count *count)
{
    for (const char *at = digits.start; at < digits.end || place >= -DECIMALS; place--) {
        at += at < digits.end && *at == '.';
        const int digit = at < digits.end ? *at++ - '0' : 0;
        if (place >= 0 && (__builtin_mul_overflow(count->whole, 10, &count->whole) ||
                           __builtin_add_overflow(count->whole, digit, &count->whole)))
            return false;
        if (place < 0 && place >= -DECIMALS)
            count->billionths = count->billionths * 10 + digit;
        count->billionths += place == -DECIMALS - 1 && digit >= 5;
        count->vanished |= digit != 0;
    }
    count->vanished &= !count->whole && !count->billionths;
    return true;
}

static bool parse_count(struct slice word, struct folded_count *count)
{
    *count = (struct folded_count){0};
    if (!slice_length(word))
        return false;
    const char *at = word.start;
    if (field_integer(&at, &count->whole) && at == word.end)
        return true;
    count->whole = 0;
    const bool is_negative = *word.start == '-';
    struct slice digits = {word.start + (is_negative || *word.start == '+')};
    const size_t wholes = strspn(digits.start, DIGITS);
    at = digits.start + wholes;
    const size_t decimals = *at == '.' ? strspn(++at, DIGITS) : 0;
    digits.end = at += decimals;
    int64_t exponent = 0;
    if (at < word.end && (*at == 'e' || *at == 'E')) {
        at += 1 + (at[1] == '+');
        if (!field_integer(&at, &exponent) || exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT)
            return false;
    }
    if (at != word.end || !(wholes + decimals) || !add_digits(digits, (int64_t)wholes - 1 + exponent, count))
        return false;
    count->whole *= is_negative ? -1 : 1;
    count->billionths *= is_negative ? -1 : 1;
    return true;
}

bool folded_take_count(struct slice *text, struct folded_count *count)
{
    struct slice word = {text->end, text->end};
    while (word.start > text->start && strchr(DIGITS ".+-eE", word.start[-1]))
        word.start--;
    if ((word.start > text->start && !field_is_blank(word.start[-1])) || !parse_count(word, count))
        return false;
    text->end = field_trim_end(text->start, word.start);
    return true;
}

/* In prose and commands a blank follows each semicolon. */
static bool has_separator(struct slice text)
{
    for (const char *at = text.start; (at = memchr(at, ';', (size_t)(text.end - at))) && ++at < text.end;)
        if (!field_is_blank(*at))
            return true;
    return false;
}

/* py-spy's roots for --threads and --subprocesses. */
static bool names_a_task(struct slice text)
{
    const char *at = text.start;
    int64_t pid = 0;
    return slice_starts(text, "thread (") || field_match(&at, "process #:\"", &pid);
}

static bool starts_as_prompt_or_log(struct slice text)
{
    const char *semicolon = memchr(text.start, ';', slice_length(text));
    const struct slice root = {text.start, semicolon ? semicolon : text.end};
    if (memchr(root.start, '\x1b', slice_length(root)))
        return true;
    if (!memchr(root.start, ' ', slice_length(root)) || names_a_task(root))
        return false;
    const char *at = root.start + (*root.start == '[');
    int64_t numbers[3];
    return slice_find(root, "$ ") || slice_starts(root, "% ") || slice_starts(root, "> ") ||
           slice_starts(root, "+ ") || (slice_starts(root, "PS ") && slice_find(root, "> ")) ||
           (slice_find(root, "# ") && slice_find(root, "@")) || field_match(&at, "#-#-#", numbers) ||
           field_match(&at, "#/#/#", numbers) || field_match(&at, "#:#:#", numbers);
}

/* Counts the words that begin outside brackets. Numbers at the end may be counts, and are left out. */
static size_t count_words(struct slice text)
{
    struct folded_count count;
    folded_take_count(&text, &count);
    size_t words = 1, depth = 0;
    for (const char *at = text.start; at < text.end; at++) {
        words += at > text.start && !depth && field_is_blank(at[-1]) && !strchr(" \t([<-", *at);
        depth += strchr("([<", *at) != NULL;
        depth -= depth && strchr(")]>", *at);
    }
    return words;
}

enum folded_shape folded_parse(struct slice *line, struct folded_count *count)
{
    if (!slice_length(*line))
        return FOLDED_BLANK;
    const bool is_stack = has_separator(*line);
    /* The private methods of JavaScript start with the same sign. */
    if (*line->start == '#' && !(is_stack && isalpha((unsigned char)line->start[1])))
        return FOLDED_COMMENT;
    if (starts_as_prompt_or_log(*line))
        return FOLDED_OTHER_TEXT;
    if (!folded_take_count(line, count)) {
        const bool is_numeric = slice_is_all(slice_last_word(*line), DIGITS ",-") && count_words(*line) == 2;
        return is_stack || is_numeric ? FOLDED_BROKEN : FOLDED_OTHER_TEXT;
    }
    if (is_stack)
        return FOLDED_STACK;
    if (!slice_length(*line))
        return FOLDED_EMPTY;
    if (names_a_task(*line))
        return FOLDED_NAME;
    if (strchr(":=,", line->end[-1]) || slice_find(*line, ": "))
        return FOLDED_OTHER_TEXT;
    const size_t words = count_words(*line);
    return words == 1 ? FOLDED_NAME : words == 2 ? FOLDED_WORDS : FOLDED_PHRASE;
}

/* Whether a stack in `text` starts with `name`. */
static bool is_root_in(const char *text, struct slice name)
{
    for (const char *at = text; (at = memmem(at, strlen(at), name.start, slice_length(name))); at++)
        if (at > text && at[-1] == '\n' && at[slice_length(name)] == ';')
            return true;
    return false;
}

struct census {
    uint64_t start;
    size_t above, others; /* lines of other text, before and after the start */
    size_t stacks, names, phrases;
};

static void count_line(struct census *census, struct slice line, uint64_t number, const char *rest)
{
    struct folded_count count;
    const enum folded_shape shape = folded_parse(&line, &count);
    if (shape <= FOLDED_COMMENT)
        return;
    const bool is_name = shape != FOLDED_EMPTY && !slice_is_all(line, DIGITS " \t.,;:+-");
    if (shape < FOLDED_EMPTY || (!census->start && shape == FOLDED_PHRASE && !is_root_in(rest, line))) {
        ++*(census->start ? &census->others : &census->above);
        return;
    }
    census->start = census->start ? census->start : number;
    census->stacks += is_name && shape == FOLDED_STACK;
    census->names += is_name && shape == FOLDED_NAME;
    census->phrases += !is_name || shape == FOLDED_WORDS || shape == FOLDED_PHRASE;
}

uint64_t folded_find_start(const uint8_t *head, size_t size, bool goes_on)
{
    enum { LONG_STACK = 4096, PREAMBLE = 10 };
    struct buffer text = {0};
    buffer_add_bytes(&text, head, foreign_text_length(head, size));
    const bool is_text = text.length == size;
    struct census census = {0};
    uint64_t number = 0, heading = 0;
    for (const char *rest = buffer_text(&text); *rest;) {
        const struct slice line = slice_next_line(&rest);
        number++;
        heading = !heading && !census.start && slice_starts(line, AUSTIN_HEADING) ? number : heading;
        if (*rest || rest[-1] == '\n' || (is_text && !goes_on)) {
            count_line(&census, line, number, rest);
        } else if (is_text && slice_length(line) > LONG_STACK && has_separator(line) &&
                   !strchr("<{", *line.start)) {
            census.start = census.start ? census.start : number;
            census.stacks++;
        }
    }
    buffer_free(&text);
    const size_t good = census.stacks + census.names;
    /* Without a semicolon, little tells a profile from any list: nearly every line must fit. */
    const bool fits = census.stacks
                          ? census.others <= good + 1 && census.above <= PREAMBLE * (good + 1)
                          : is_text && good >= census.phrases && 2 * (census.above + census.others) < good;
    return heading ? heading : fits ? census.start : 0;
}

/* Undoes the escapes of --folded. Others stay, as they may be part of the name. */
static uint32_t keep_name(struct stack_text *stacks, struct slice name)
{
    if (!slice_find(name, "\\x"))
        return stack_text_keep(stacks, name);
    static const char escapes[][5] = {"\\x3b", "\\x20", "\\x23", "\\x5c"}, letters[] = "; #\\";
    struct buffer plain = {0};
    while (name.start < name.end) {
        size_t i = 0;
        while (i < COUNT_OF(escapes) && !slice_starts(name, escapes[i]))
            i++;
        buffer_add_bytes(&plain, i < COUNT_OF(escapes) ? &letters[i] : name.start, 1);
        name.start += i < COUNT_OF(escapes) ? strlen(escapes[i]) : 1;
    }
    const uint32_t text = profile_intern(stacks->profile, buffer_text(&plain));
    buffer_free(&plain);
    return text;
}

/* py-spy writes "name (file:line)" or "name (file)", and rbspy "name - file:line". */
static bool split_source(struct slice *name, struct slice *file, int32_t *line)
{
    const char *group = slice_last_group(*name), *dash = slice_find(*name, " - ");
    if (group && group > name->start + 1 && group[-1] == ' ') {
        *file = (struct slice){group + 1, name->end - 1};
        if (!slice_take_line_number(file, line) && !slice_ends(*file, ".py") &&
            !slice_starts(*file, "<frozen "))
            return false;
        name->end = group - 1;
        return true;
    }
    if (!dash)
        return false;
    *file = (struct slice){dash + strlen(" - "), name->end};
    if (!slice_take_line_number(file, line))
        return false;
    name->end = dash;
    return true;
}

/* Austin writes "file:name:line". */
static bool split_austin(struct slice *name, struct slice *file, int32_t *line)
{
    *file = *name;
    if (!slice_take_line_number(file, line))
        return false;
    const char *colon = memrchr(file->start, ':', slice_length(*file));
    if (!colon)
        return false;
    *name = (struct slice){colon + 1, file->end};
    file->end = colon;
    return true;
}

struct text_call folded_parse_frame(struct stack_text *stacks, struct slice frame, bool is_austin)
{
    enum { MARK_LENGTH = sizeof "_[j]" - 1 };
    struct text_call call = {0};
    frame = slice_trim(frame);
    /* One method has several of these marks, as it is compiled in turn. The kernel's _[k] tells it apart. */
    if (slice_length(frame) > MARK_LENGTH && text_starts(frame.end - MARK_LENGTH, "_[") &&
        frame.end[-1] == ']' && strchr("ji01", frame.end[-2])) {
        call.is_inlined = frame.end[-2] == 'i';
        frame.end -= MARK_LENGTH;
    }
    struct slice file;
    int32_t line = 0;
    if (is_austin ? split_austin(&frame, &file, &line) : split_source(&frame, &file, &line)) {
        call.file = stack_text_keep(stacks, file);
        call.line = line;
    }
    call.name = keep_name(stacks, frame);
    return call;
}
