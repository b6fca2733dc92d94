#include "ptui/base/regex.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "ptui/base/buffer.h"

/* A text first gets a small number of steps. The few that need more share an allowance of time,
 * since a limit per text alone would still let a million names take hours. */
enum { QUICK_STEPS = 2000, PATIENT_STEPS = 20000000, PATIENT_MILLISECONDS = 2000, HEAP_KIB = 64 * 1024 };

struct regex {
    char *pattern;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    double patient_milliseconds;
    bool gave_up;
};

/* Returns the offset of a quantifier such as the second + of "c++", or 0. RE2 rejects it; PCRE2
 * takes it as possessive, and would silently match something else than the C++ name meant. */
static size_t find_possessive(const char *pattern)
{
    bool in_class = false, after_quantifier = false;
    for (const char *at = pattern; *at; at++) {
        if (*at == '+' && after_quantifier)
            return (size_t)(at - pattern);
        after_quantifier = !in_class && strchr("*+?", *at);
        if (at[0] == '\\' && at[1] == 'Q') {
            at = strstr(at, "\\E");
            if (!at)
                break;
        }
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '[' || *at == ']')
            in_class = *at == '[';
    }
    return 0;
}

static void describe_fault(struct error *error, const char *pattern, size_t offset, const char *reason)
{
    const bool go_method = strstr(pattern, "(*") != NULL;
    error_format(error, true, "bad pattern: %.*s <-- %s%s%s", (int)offset, pattern, reason,
                 pattern[offset] ? ", before " : "", pattern + offset);
    if (go_method)
        error_format(error, true, "%s. Write a Go method as \\(\\*T\\)", error->message);
}

static struct regex *compile(const char *pattern, uint32_t options, struct error *error)
{
    const size_t possessive = find_possessive(pattern);
    if (possessive) {
        describe_fault(error, pattern, possessive + 1, "repeats a repetition; a plus sign is \\+");
        return NULL;
    }
    int fault = 0;
    PCRE2_SIZE offset = 0;
    options |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &fault, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(fault, reason, sizeof reason);
        describe_fault(error, pattern, offset, (const char *)reason);
        return NULL;
    }
    (void)pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* where it fails, the interpreter serves */

    struct regex *regex = memory_zeroed(1, sizeof *regex);
    regex->pattern = memory_copy_text(pattern);
    regex->code = code;
    regex->match = pcre2_match_data_create(1, NULL);
    regex->limits = pcre2_match_context_create(NULL);
    if (!regex->match || !regex->limits)
        memory_exhausted();
    pcre2_set_heap_limit(regex->limits, HEAP_KIB);
    return regex;
}

struct regex *regex_compile(const char *pattern, struct error *error)
{
    return compile(pattern, 0, error);
}

struct regex *regex_compile_whole(const char *pattern, struct error *error)
{
    return compile(pattern, PCRE2_ANCHORED | PCRE2_ENDANCHORED, error);
}

static int attempt(struct regex *regex, const char *text, uint32_t steps, uint32_t options)
{
    pcre2_set_match_limit(regex->limits, steps);
    return pcre2_match(regex->code, (PCRE2_SPTR)text, strlen(text), 0, options, regex->match, regex->limits);
}

static double thread_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

bool regex_matches(struct regex *regex, const char *text)
{
    if (regex->gave_up)
        return false;
    int result = attempt(regex, text, QUICK_STEPS, 0);
    if (result < PCRE2_ERROR_NOMATCH) {
        const double start = thread_milliseconds();
        result = attempt(regex, text, PATIENT_STEPS, result == PCRE2_ERROR_JIT_STACKLIMIT ? PCRE2_NO_JIT : 0);
        regex->patient_milliseconds += thread_milliseconds() - start;
        regex->gave_up = result < PCRE2_ERROR_NOMATCH || regex->patient_milliseconds > PATIENT_MILLISECONDS;
    }
    return result >= 0;
}

bool regex_check(const struct regex *regex, struct error *error)
{
    if (regex && regex->gave_up)
        return error_usage(error,
                           "the pattern %.200s takes too long to match: avoid a repetition inside another",
                           regex->pattern);
    return true;
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_match_context_free(regex->limits);
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    free(regex->pattern);
    free(regex);
}
