/* A heading is: command pid/tid [cpu] misc date time: period event: payload address symbol (binary)
 * The time or the event anchors it. What precedes the anchor is read backwards, so that the command, which
 * may hold anything, is what remains. A bare number is told by the width that perf pads it to. */
#include "perf_script_line.h"

#include <ctype.h>

#include "perf_profile.h"
#include "ptui/base/text.h"
#include "ptui/formats/fields.h"
#include "ptui/profile/events.h"

enum {
    COMMAND_WIDTH = 16,
    PERIOD_WIDTH = 10,
    ADDRESS_WIDTH = 16,
    MAX_PID = 1 << 22,
    MAX_WORDS = 20, /* up to the anchor */
    NANOSECOND_DIGITS = 9,
};

struct word {
    const char *start, *end;
    size_t width; /* with the blanks before it, but for one that follows another word */
};

struct words {
    const char *line;
    struct word items[MAX_WORDS];
    size_t count;
};

static bool is_end(char letter)
{
    return !letter || letter == '\n' || letter == '\r';
}

static struct word word_at(const char *line, const char *at)
{
    struct word word = {.start = field_start(at)};
    for (word.end = word.start; !is_end(*word.end) && !field_is_blank(*word.end);)
        word.end++;
    word.width = (size_t)(word.end - at) - (at > line && at < word.start);
    return word;
}

static bool exists(struct word word)
{
    return word.start < word.end;
}

static bool consists_of(struct word word, const char *letters)
{
    return exists(word) && word.start + strspn(word.start, letters) == word.end;
}

static struct script_text text_between(const char *start, const char *end)
{
    return (struct script_text){start, (size_t)(field_trim_end(start, end) - start)};
}

bool script_text_is(struct script_text text, const char *wanted)
{
    return text.length == strlen(wanted) && (!text.length || memcmp(text.start, wanted, text.length) == 0);
}

static bool matches(struct word word, const char *pattern, int64_t *numbers)
{
    const char *at = word.start;
    return exists(word) && field_match(&at, pattern, numbers) && at == word.end;
}

static bool is_hex(struct word word)
{
    uint64_t value = 0;
    const char *at = word.start;
    return exists(word) && field_hex(&at, &value) && at == word.end;
}

static bool is_time(struct word word, uint64_t *nanoseconds)
{
    int64_t seconds = 0;
    const char *at = word.start;
    if (!isdigit((unsigned char)*at) || word.end[-1] != ':' || !field_integer(&at, &seconds) ||
        *at++ != '.' || !consists_of((struct word){at, word.end - 1}, "0123456789"))
        return false;
    uint64_t time = (uint64_t)seconds;
    for (int digit = 0; digit < NANOSECOND_DIGITS; digit++)
        time = 10 * time + (*at == ':' ? 0 : (uint64_t)(*at++ - '0'));
    *nanoseconds = time;
    return true;
}

static bool is_event(struct word word)
{
    return word.end - word.start > 1 && word.end[-1] == ':' &&
           (isalpha((unsigned char)*word.start) || *word.start == '_');
}

static bool is_record(struct word word)
{
    return *word.start == 'P' && text_starts(word.start, "PERF_RECORD_");
}

static bool is_misc(struct word word)
{
    return word.end - word.start <= 3 && consists_of(word, "KUHGgMESp");
}

static bool is_id(struct word word)
{
    int64_t numbers[2];
    return matches(word, "#", numbers) || matches(word, "#/#", numbers) || matches(word, "[#]", numbers);
}

static bool ends_in_id(const struct words *words)
{
    const size_t count = words->count - (words->count && is_misc(words->items[words->count - 1]));
    return count && is_id(words->items[count - 1]);
}

/* In a heading, a blank stands before the address's own padding. */
static bool is_address(struct word word)
{
    return word.width > ADDRESS_WIDTH && is_hex(word);
}

/* Takes the last word if it fits, unless it ends a command that is padded to its column. */
static bool take_last(struct words *words, const char *pattern, int64_t *numbers)
{
    if (!words->count)
        return false;
    const struct word last = words->items[words->count - 1];
    const bool is_command = *words->line == ' ' && last.end - words->line == COMMAND_WIDTH &&
                            (words->count == 1 || last.start[-2] != ' ') && *pattern == '#' && !pattern[1];
    if (is_command || !matches(last, pattern, numbers))
        return false;
    words->count--;
    return true;
}

static void read_backwards(struct words *words, struct script_heading *heading)
{
    int64_t numbers[4];
    if (!heading->has_time && take_last(words, "#", numbers)) {
        if (numbers[0] > MAX_PID || (numbers[0] >= 0 && words->items[words->count].width >= PERIOD_WIDTH))
            heading->period = (uint64_t)numbers[0];
        else
            words->count++;
    }
    if (take_last(words, "#:#:#.#", numbers))
        (void)take_last(words, "#-#-#", numbers);
    words->count -= ends_in_id(words) && is_misc(words->items[words->count - 1]);
    if (take_last(words, "[#]", numbers))
        heading->cpu = numbers[0];
    if (take_last(words, "#/#", numbers))
        heading->pid = numbers[0], heading->tid = numbers[1];
    else if (take_last(words, "#", numbers))
        heading->tid = numbers[0];
    if (words->count)
        heading->command = text_between(words->items[0].start, words->items[words->count - 1].end);
}

/* A data address, a weight or a payload may come first, and a physical address last. */
static const char *find_frame(const char *line, const char *rest, struct script_text event)
{
    const struct word first = word_at(line, rest);
    const char *found = NULL;
    for (struct word word = first, next; exists(word); word = next) {
        next = word_at(line, word.end);
        if (word.width >= ADDRESS_WIDTH && is_hex(word) &&
            (!found || exists(next) || field_trim_end(line, word.start)[-1] != ')'))
            found = word.start;
    }
    found = !found && is_hex(first) ? first.start : found;
    if (!found || !event.length || !event_is_tracepoint(event_name_parse(event.start, event.length)))
        return found;
    struct script_frame frame;
    const bool has_no_payload = found == first.start && is_address(first);
    return has_no_payload || (script_parse_frame(found, true, &frame) && frame.is_closed) ? found : NULL;
}

/* Returns the word that follows the time and the period. */
static struct word read_period(const char *line, struct word time, struct script_heading *heading)
{
    const struct word word = word_at(line, time.end), next = word_at(line, word.end);
    int64_t period = 0;
    if (is_address(word) || !matches(word, "#", &period) || period < 0)
        return word;
    heading->period = (uint64_t)period;
    return next;
}

/* Gathers the words before the anchor, and returns it. "tmux: server" shows that a colon is not enough. */
static struct word find_anchor(struct words *words, struct script_heading *heading)
{
    size_t likely_event = MAX_WORDS;
    struct word word = word_at(words->line, words->line);
    for (; exists(word) && words->count < MAX_WORDS; word = word_at(words->line, word.end)) {
        heading->has_time = is_time(word, &heading->time);
        heading->is_certain = heading->has_time || is_record(word) || (is_event(word) && ends_in_id(words));
        if (heading->is_certain)
            return word;
        if (is_address(word))
            break;
        if (is_event(word) && (likely_event == MAX_WORDS || word.start - words->line <= COMMAND_WIDTH + 1))
            likely_event = words->count;
        words->items[words->count++] = word;
    }
    if (likely_event == MAX_WORDS ||
        (ends_in_id(words) && words->items[likely_event].end - words->line <= COMMAND_WIDTH))
        return word;
    words->count = likely_event;
    return words->items[likely_event];
}

struct script_heading script_parse_heading(const char *line)
{
    struct script_heading heading = {.pid = PERF_UNKNOWN, .tid = PERF_UNKNOWN, .cpu = PERF_UNKNOWN};
    struct words words;
    words.line = line, words.count = 0;
    struct word word = find_anchor(&words, &heading);
    read_backwards(&words, &heading);
    if (heading.has_time)
        word = read_period(line, word, &heading);
    if (is_record(word)) {
        heading.record = word.start;
        return heading;
    }
    const char *rest = field_trim_end(line, word.start);
    if (is_event(word)) {
        heading.event = text_between(word.start, word.end - 1);
        rest = word.end;
    }
    heading.frame = find_frame(line, rest, heading.event);
    heading.pads_frame = heading.frame && is_address(word_at(line, field_trim_end(line, heading.frame)));
    return heading;
}

static bool cut_suffix(struct script_text *text, const char *suffix)
{
    const size_t length = strlen(suffix);
    if (text->length < length || memcmp(text->start + text->length - length, suffix, length) != 0)
        return false;
    *text = text_between(text->start, text->start + text->length - length);
    return true;
}

static void cut_offset(struct script_text *text)
{
    struct script_text rest = *text;
    while (rest.length && isxdigit((unsigned char)rest.start[rest.length - 1]))
        rest.length--;
    if (rest.length < text->length && cut_suffix(&rest, "+0x"))
        *text = rest;
}

static bool opens_path(struct script_text text, size_t at)
{
    return text.start[at] == '(' && (!at || text.start[at - 1] == ' ') && at + 1 < text.length &&
           (text.start[at + 1] == '/' || text.start[at + 1] == '[');
}

/* Returns where the parentheses around the binary open, or the text's length. Both the symbol and the path
 * may have parentheses of their own. */
static size_t find_binary(struct script_text text)
{
    if (!text.length || text.start[text.length - 1] != ')')
        return text.length;
    size_t at = text.length, depth = 0;
    do {
        at--;
        depth += (size_t)(text.start[at] == ')') - (text.start[at] == '(');
    } while (at && depth);
    if (!depth && (!at || text.start[at - 1] == ' ') &&
        (opens_path(text, at) || text.start[at + 1] == '.' ||
         at + strcspn(text.start + at, ",*&<)") + 1 >= text.length))
        return at;
    for (at = text.length; at-- > 0;)
        if (opens_path(text, at))
            return at;
    return text.length;
}

static void cut_extras(struct script_text *text)
{
    static const char *const extras[] = {" ABI:", " ilen: ", " insn: ", " IPC: ", " 0x"};
    for (size_t at = text->length; at-- > 0;) {
        const char *close = opens_path(*text, at) ? memrchr(text->start + at, ')', text->length - at) : NULL;
        if (close)
            text->length = (size_t)(close + 1 - text->start);
        if (opens_path(*text, at))
            return;
    }
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        const char *extra = memmem(text->start, text->length, extras[i], strlen(extras[i]));
        *text = extra ? text_between(text->start, extra) : *text;
    }
}

bool script_parse_frame(const char *text, bool in_heading, struct script_frame *frame)
{
    const char *at = text;
    *frame = (struct script_frame){0};
    if (!field_hex(&at, &frame->address) || !(is_end(*at) || field_is_blank(*at)))
        return false;
    frame->is_aligned = at - text > ADDRESS_WIDTH;
    at = field_start(at);
    struct script_text rest = text_between(at, at + strcspn(at, "\r\n"));
    if (in_heading)
        cut_extras(&rest);
    frame->is_inlined = cut_suffix(&rest, "(inlined)");
    const size_t open = find_binary(rest);
    frame->is_closed = frame->is_inlined || open < rest.length;
    if (open < rest.length) {
        frame->binary = text_between(rest.start + open + 1, rest.start + rest.length - 1);
        cut_offset(&frame->binary);
        (void)cut_suffix(&frame->binary, " (deleted)");
    }
    frame->symbol = text_between(rest.start, rest.start + open);
    cut_offset(&frame->symbol);
    if (script_text_is(frame->symbol, "[unknown]"))
        frame->symbol.length = 0;
    if (script_text_is(frame->binary, "[unknown]") || script_text_is(frame->binary, "unknown"))
        frame->binary.length = 0;
    return true;
}

bool script_parse_source(const char *line, struct script_source *source)
{
    if (!text_starts(line, "  ") || field_is_blank(line[2]))
        return false;
    const char *start = line + 2;
    struct script_text rest = text_between(start, start + strcspn(start, "\r\n"));
    *source = (struct script_source){.is_inlined = cut_suffix(&rest, "(inlined)")};
    const char *remark = memmem(start, rest.length, " (discriminator ", strlen(" (discriminator "));
    const char *end = remark ? remark : start + rest.length, *digits = end;
    /* Without a line, perf prints binary[address] or symbol+offset. */
    if (end > start && end[-1] == ']') {
        const char *open = memrchr(start, '[', rest.length);
        return open && open[-1] != ' ' && is_hex((struct word){open + 1, end - 1});
    }
    while (digits > start && (isdigit((unsigned char)digits[-1]) || digits[-1] == '?'))
        digits--;
    if (digits == start || digits == end || (digits[-1] != ':' && digits[-1] != '+'))
        return false;
    int64_t number = 0;
    const char *colon = digits - 1;
    if (*colon == ':' && *start != '?' && field_integer(&digits, &number) && number <= INT32_MAX) {
        source->file = text_between(start, colon);
        source->line = (int32_t)number;
    }
    return true;
}
