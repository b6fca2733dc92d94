/* A heading is: command pid/tid [cpu] misc date time: period event: payload address symbol (binary)
 * The time or the event anchors it. What precedes the anchor is read backwards, so that the command, which
 * may hold anything, is what remains. A bare number is told by the width that perf pads it to. */
#include <ctype.h>

#include "formats/perf/metrics.h"
#include "line.h"
#include "ptui/profile/events.h"

enum {
    PERIOD_WIDTH = 10,
    MAX_PID = 1 << 22,
    MAX_WORDS = 20, /* up to the anchor */
    MICROSECOND_DIGITS = 6,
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

static struct word word_at(const char *line, const char *at)
{
    struct word word = {.start = field_start(at)};
    for (word.end = word.start; !script_ends_line(*word.end) && !field_is_blank(*word.end);)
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

/* In a heading, a blank stands before the address's own padding. Other reports put 0x before theirs. */
static bool is_address(struct word word)
{
    return word.width > SCRIPT_ADDRESS_WIDTH && is_hex(word) && word.start[1] != 'x';
}

static bool has_all_decimals(struct word time)
{
    return time.end - strchr(time.start, '.') > MICROSECOND_DIGITS + 1;
}

/* Whether the word is a time with all the decimals that perf prints. */
static bool is_exact_time(struct word word)
{
    uint64_t time = 0;
    return is_time(word, &time) && has_all_decimals(word);
}

/* A thread can have a name such as "pool 1 io:", or none, so that its id is padded as an address is. The time
 * that follows shows that such a word is no anchor. */
static bool precedes_time(const struct words *words, struct word word)
{
    if (words->count && word.end - words->line > SCRIPT_COMMAND_WIDTH)
        return false;
    if (is_exact_time(word))
        return false;
    for (size_t i = words->count; exists(word) && i < MAX_WORDS; i++) {
        word = word_at(words->line, word.end);
        if (is_exact_time(word))
            return true;
    }
    return false;
}

/* Takes the last word if it fits, unless it ends a command that is padded to its column. */
static bool take_last(struct words *words, const char *pattern, int64_t *numbers)
{
    if (!words->count)
        return false;
    const struct word last = words->items[words->count - 1];
    const bool is_command = *words->line == ' ' && last.end - words->line == SCRIPT_COMMAND_WIDTH &&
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
    if (take_last(words, "#/#", numbers)) {
        heading->pid = numbers[0];
        heading->tid = numbers[1];
    } else if (take_last(words, "#", numbers)) {
        heading->tid = numbers[0];
    }
    if (words->count)
        heading->command = slice_trim_end(words->items[0].start, words->items[words->count - 1].end);
}

/* A data address, a weight or a payload may come first, and a physical address last. */
static const char *find_frame(const char *line, const char *rest, struct slice event)
{
    const struct word first = word_at(line, rest);
    const char *found = NULL;
    for (struct word word = first, next; exists(word); word = next) {
        next = word_at(line, word.end);
        if (word.width >= SCRIPT_ADDRESS_WIDTH && is_hex(word) &&
            (!found || exists(next) || field_trim_end(line, word.start)[-1] != ')'))
            found = word.start;
    }
    found = !found && is_hex(first) ? first.start : found;
    if (!found || !event_is_tracepoint(event_name_parse(event.start, slice_length(event))))
        return found;
    struct script_frame frame;
    const bool has_no_payload = found == first.start && is_address(first);
    return has_no_payload || (script_parse_frame(found, true, &frame) && frame.ending == ENDS_IN_BINARY)
               ? found
               : NULL;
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
        uint64_t time = 0;
        const bool has_time = is_time(word, &time);
        const bool is_certain = has_time || is_record(word) || (is_event(word) && ends_in_id(words));
        if ((is_certain || is_address(word)) && !precedes_time(words, word)) {
            if (!is_certain)
                break;
            heading->time = time;
            heading->has_time = has_time;
            heading->has_exact_time = has_time && has_all_decimals(word);
            heading->is_certain = true;
            return word;
        }
        if (is_event(word) &&
            (likely_event == MAX_WORDS || word.start - words->line <= SCRIPT_COMMAND_WIDTH + 1))
            likely_event = words->count;
        words->items[words->count++] = word;
    }
    if (likely_event == MAX_WORDS ||
        (ends_in_id(words) && words->items[likely_event].end - words->line <= SCRIPT_COMMAND_WIDTH))
        return word;
    words->count = likely_event;
    return words->items[likely_event];
}

struct script_heading script_empty_heading(void)
{
    return (struct script_heading){slice_of(""), slice_of(""), PERF_UNKNOWN, PERF_UNKNOWN, PERF_UNKNOWN};
}

struct script_heading script_parse_heading(const char *line)
{
    struct script_heading heading = script_empty_heading();
    struct words words; /* its items are left uncleared, for speed */
    words.line = line;
    words.count = 0;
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
        heading.event = slice_trim_end(word.start, word.end - 1);
        rest = word.end;
    }
    heading.frame = find_frame(line, rest, heading.event);
    heading.pads_frame = heading.frame && is_address(word_at(line, field_trim_end(line, heading.frame)));
    return heading;
}

unsigned script_heading_fields(const struct script_heading *heading)
{
    const bool present[] = {slice_length(heading->command) > 0, slice_length(heading->event) > 0,
                            heading->cpu >= 0, heading->period > 0};
    unsigned fields = 0;
    for (size_t i = 0; i < COUNT_OF(present); i++)
        fields |= (unsigned)present[i] << i;
    return fields;
}

bool script_is_comment(const char *line)
{
    if (*line != '#' || !strchr(" \r\n", line[1]))
        return false;
    const struct script_heading heading = script_parse_heading(line);
    return !heading.has_time || heading.tid < 0 || slice_length(heading.command) > SCRIPT_COMMAND_WIDTH;
}
