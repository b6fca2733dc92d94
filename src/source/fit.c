/* Holding what a profile says of a function against a file's text. */
#include "ptui/source/fit.h"

#include <ctype.h>
#include <inttypes.h>

#include "ptui/base/text.h"
#include "ptui/source/syntax.h"

enum { LINES_BEFORE_START = 3, LINES_AFTER_START = 12 };

static bool has_code(const struct source_file *file, int32_t number)
{
    return source_has_line(file, number) && source_line_has_code(file, number);
}

static int32_t first_line(const struct function_claim *claim)
{
    int32_t first = claim->line_count ? claim->lines[0] : 0;
    for (size_t i = 1; i < claim->line_count; i++)
        first = claim->lines[i] < first ? claim->lines[i] : first;
    return first;
}

static enum misfit say_moved(const struct function_claim *claim, enum misfit misfit, struct buffer *evidence)
{
    buffer_format(evidence, "%s does not start at line %" PRId32, claim->identifier, claim->start_line);
    return misfit;
}

static enum misfit say_outside(const struct function_claim *claim, int32_t number, struct buffer *evidence)
{
    buffer_format(evidence, "line %" PRId32 " is not in %s", number, claim->identifier);
    return MISFIT_CERTAIN;
}

/* Line 1 stands for the whole file in several languages. */
static enum misfit check_line(const struct source_file *file, int32_t number, struct buffer *evidence)
{
    if (number == 1 || has_code(file, number))
        return MISFIT_NONE;
    buffer_format(evidence, "line %" PRId32 " has samples but %s", number,
                  source_has_line(file, number) ? "no code" : "is past its end");
    return MISFIT_LIKELY;
}

/* Macros make names, and some producers give the sampled line as the start, so it takes the name standing
 * somewhere else to prove a move. */
static bool stands_elsewhere(const struct source_file *file, const struct function_claim *claim)
{
    const int64_t start = claim->start_line;
    return start > 0 &&
           !source_mentions(file, claim->identifier, start - LINES_BEFORE_START, start + LINES_AFTER_START) &&
           source_mentions(file, claim->identifier, 1, INT32_MAX);
}

/* With go:linkname a function is defined under another name than it runs by. */
static bool go_defines(const struct source_file *file, const char *identifier, int32_t number)
{
    static const char directive[] = "//go:linkname ";
    if (source_mentions(file, identifier, number, number))
        return true;
    struct buffer local = {0};
    bool found = false;
    for (int32_t at = 1; !found && source_has_line(file, at); at++) {
        const char *line = source_line(file, at);
        if (!text_starts(line, directive) || !source_mentions(file, identifier, at, at))
            continue;
        line += strlen(directive);
        buffer_cut(&local, 0);
        buffer_add_bytes(&local, line, strcspn(line, " "));
        found = source_mentions(file, buffer_text(&local), number, number);
    }
    buffer_free(&local);
    return found;
}

/* gofmt puts every function's name at the margin. */
static bool go_encloses(const struct source_file *file, const char *identifier, int32_t number)
{
    if (!source_has_line(file, number))
        return false;
    while (number > 1 && !(text_starts(source_line(file, number), "func ") &&
                           *source_line_tokens(file, number) == TOKEN_KEYWORD))
        number--;
    return number == 1 || go_defines(file, identifier, number);
}

/* Go's compiler can give a few instructions of an inlined call, such as b.Loop, the callee's line in the
 * caller's file. That is far from a function which is still in its place. */
static bool go_may_have_misplaced(const struct source_file *file, int32_t start, int32_t number)
{
    enum { FAR = 20 };
    int32_t end = start;
    while (source_has_line(file, end + 1) && *source_line(file, end) != '}')
        end++;
    return number < start || number - FAR > end;
}

static enum misfit check_go(const struct source_file *file, const struct function_claim *claim,
                            struct buffer *evidence)
{
    const int32_t start = claim->start_line;
    /* A package's variables are set by an init that is written nowhere. */
    const bool has_name = *claim->identifier && !text_equal(claim->identifier, "init");
    const bool is_in_place = start > 0 && has_name && go_defines(file, claim->identifier, start);
    if (start > 0 && has_name && !is_in_place &&
        !(start == first_line(claim) && go_encloses(file, claim->identifier, start)))
        return say_moved(claim, MISFIT_CERTAIN, evidence);
    for (size_t i = 0; i < claim->line_count; i++) {
        const int32_t number = claim->lines[i];
        if (!has_code(file, number) && source_has_line(file, start) && (is_in_place || !has_name) &&
            go_may_have_misplaced(file, start, number))
            continue;
        if (check_line(file, number, evidence))
            return MISFIT_LIKELY;
        if (has_name && start <= 0 && !go_encloses(file, claim->identifier, number))
            return say_outside(claim, number, evidence);
    }
    return MISFIT_NONE;
}

/* Whether the line has the symbol, which in Go's assembly follows a middle dot. */
static bool has_symbol(const struct source_file *file, const char *identifier, int32_t number)
{
    const char *at = source_has_line(file, number) ? strstr(source_line(file, number), identifier) : NULL;
    return at && at[strlen(identifier)] && strchr("(<,", at[strlen(identifier)]);
}

static bool go_assembly_has_moved(const struct source_file *file, const struct function_claim *claim)
{
    if (!*claim->identifier || claim->start_line <= 0 || claim->start_line == first_line(claim) ||
        has_symbol(file, claim->identifier, claim->start_line))
        return false;
    for (int32_t number = 1; source_has_line(file, number); number++)
        if (text_starts(source_line(file, number), "TEXT") && has_symbol(file, claim->identifier, number))
            return true;
    return false;
}

static int indent_of(const struct source_file *file, int32_t number)
{
    return (int)strspn(source_line(file, number), " \t");
}

/* Returns what follows def or class, if the line is such a statement; else NULL. */
static const char *python_defined_name(const struct source_file *file, int32_t number)
{
    const int indent = indent_of(file, number);
    const char *at = source_line(file, number) + indent;
    if (source_line_tokens(file, number)[indent] == TOKEN_STRING)
        return NULL;
    at += text_starts(at, "async ") ? strlen("async ") : 0;
    if (!text_starts(at, "def ") && !text_starts(at, "class "))
        return NULL;
    at += strcspn(at, " ");
    return at + strspn(at, " ");
}

static bool python_defines(const struct source_file *file, const char *identifier, int32_t number)
{
    const char *name = source_has_line(file, number) ? python_defined_name(file, number) : NULL;
    return name && text_starts(name, identifier) && !syntax_is_word_byte(name[strlen(identifier)]);
}

static bool python_decorates(const struct source_file *file, const char *identifier, int32_t number)
{
    while (source_has_line(file, number) && !python_defined_name(file, number))
        number++;
    return python_defines(file, identifier, number);
}

static bool python_encloses(const struct source_file *file, const char *identifier, int32_t number)
{
    int least = INT32_MAX;
    for (; number > 0 && least > 0; number--) {
        const int indent = indent_of(file, number);
        if (least == INT32_MAX && source_line(file, number)[indent] == '@' &&
            python_decorates(file, identifier, number))
            return true;
        if (indent >= least || !python_defined_name(file, number))
            continue;
        if (python_defines(file, identifier, number))
            return true;
        least = indent;
    }
    return false;
}

int32_t source_find_definition(const struct source_file *file, const char *name, const char *identifier)
{
    struct buffer outer = {0};
    const char *end = strrchr(name, '.'), *start = end;
    while (start && start > name && syntax_is_word_byte(start[-1]))
        start--;
    if (start)
        buffer_add_bytes(&outer, start, (size_t)(end - start));
    int32_t any = 0, within = 0;
    size_t count = 0, count_within = 0;
    for (int32_t number = 1; *identifier && text_ends(file->path, ".py") && source_has_line(file, number);
         number++) {
        if (!python_defines(file, identifier, number))
            continue;
        any = number;
        count++;
        if (outer.length && python_encloses(file, outer.bytes, number)) {
            within = number;
            count_within++;
        }
    }
    buffer_free(&outer);
    return count == 1 ? any : count_within == 1 ? within : 0;
}

static enum misfit check_python(const struct source_file *file, const struct function_claim *claim,
                                struct buffer *evidence)
{
    for (size_t i = 0; i < claim->line_count; i++) {
        const int32_t number = claim->lines[i];
        if (check_line(file, number, evidence))
            return MISFIT_LIKELY;
        if (*claim->identifier && number > 1 && !python_encloses(file, claim->identifier, number)) {
            say_outside(claim, number, evidence);
            /* A function can be given any name as the program runs. */
            return source_mentions(file, claim->identifier, 1, INT32_MAX) ? MISFIT_CERTAIN : MISFIT_LIKELY;
        }
    }
    return claim->start_line > 1 && *claim->identifier &&
                   !(source_has_line(file, claim->start_line) &&
                     python_encloses(file, claim->identifier, claim->start_line))
               ? say_moved(claim, MISFIT_LIKELY, evidence)
               : MISFIT_NONE;
}

bool source_is_javascript(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && text_is_one_of(dot, ".js .mjs .cjs .jsx .ts .mts .cts .tsx");
}

/* V8 gives the very line of a function's parameters, so a plain declaration elsewhere proves a move. */
static bool script_declares_elsewhere(const struct source_file *file, const struct function_claim *claim)
{
    const int32_t start = claim->start_line;
    if (!*claim->identifier || start == first_line(claim) ||
        source_mentions(file, claim->identifier, start - 1, start))
        return false;
    struct buffer declaration = {0};
    buffer_format(&declaration, "function %s", claim->identifier);
    const bool found = source_mentions(file, declaration.bytes, 1, INT32_MAX);
    buffer_free(&declaration);
    return found;
}

/* V8 gives a few ticks the lines of inlined code from other files, so only most of them prove a change. */
static enum misfit check_script(const struct source_file *file, const struct function_claim *claim,
                                struct buffer *evidence)
{
    enum { LEAST_STRAYS = 2 };
    size_t strays = 0;
    for (size_t i = 0; i < claim->line_count; i++)
        strays += !has_code(file, claim->lines[i]);
    const int32_t start = claim->start_line;
    /* A constructor has its class's name, which may stand far above it. */
    const bool may_construct =
        isupper((unsigned char)*claim->identifier) || source_mentions(file, "constructor", start, start);
    /* An anonymous function takes the name of what it is assigned to, however far away. */
    const bool is_anonymous =
        source_has_line(file, start) &&
        (strstr(source_line(file, start), "function (") || strstr(source_line(file, start), "function(") ||
         strstr(source_line(file, start), "=>"));
    if (start > 1 && !has_code(file, start))
        buffer_format(evidence, "a function starts at line %" PRId32 ", which has no code", start);
    else if (!may_construct && !is_anonymous &&
             (stands_elsewhere(file, claim) || script_declares_elsewhere(file, claim)))
        say_moved(claim, MISFIT_LIKELY, evidence);
    else if (strays >= LEAST_STRAYS && 2 * strays > claim->line_count)
        buffer_format(evidence, "%zu of %zu lines with samples have no code", strays, claim->line_count);
    else
        return MISFIT_NONE;
    return MISFIT_LIKELY;
}

enum misfit source_check_function(const struct source_file *file, const struct function_claim *claim,
                                  struct buffer *evidence)
{
    if (text_ends(file->path, ".go"))
        return check_go(file, claim, evidence);
    if (text_ends(file->path, ".py"))
        return check_python(file, claim, evidence);
    if (source_is_javascript(file->path) && claim->start_line > 0)
        return check_script(file, claim, evidence);
    if (text_ends(file->path, ".s")) {
        if (go_assembly_has_moved(file, claim))
            return say_moved(claim, MISFIT_CERTAIN, evidence);
    } else if (claim->start_line < first_line(claim) && stands_elsewhere(file, claim)) {
        return say_moved(claim, MISFIT_LIKELY, evidence);
    }
    /* Kotlin numbers the lines of what it inlined from the file's end on. */
    const bool numbers_past_end = text_ends(file->path, ".kt");
    for (size_t i = 0; i < claim->line_count; i++)
        if ((!numbers_past_end || source_has_line(file, claim->lines[i])) &&
            check_line(file, claim->lines[i], evidence))
            return MISFIT_LIKELY;
    return MISFIT_NONE;
}

/* Counts the lines whose callee is named `shift` lines on. A line or a callee counts once in a row. */
static size_t count_calls_at(const struct source_file *file, const struct call_claim *calls, size_t count,
                             int shift)
{
    const struct call_claim *last = NULL;
    size_t hits = 0;
    for (const struct call_claim *call = calls; call < calls + count; call++) {
        const int64_t number = (int64_t)call->line + shift;
        if ((!last || (last->line != call->line && !text_equal(last->identifier, call->identifier))) &&
            source_mentions(file, call->identifier, number, number)) {
            last = call;
            hits++;
        }
    }
    return hits;
}

bool source_calls_have_moved(const struct source_file *file, const struct call_claim *calls, size_t count,
                             struct buffer *evidence)
{
    /* A call that is written over several lines may be recorded at any of them. */
    enum { FARTHEST = 40, WITHIN_A_CALL = 3 };
    if (count_calls_at(file, calls, count, 0))
        return false;
    size_t lines = 0;
    for (size_t i = 0; i < count; i++)
        lines += i == 0 || calls[i].line != calls[i - 1].line;
    for (int shift = -FARTHEST; shift <= FARTHEST; shift++) {
        const size_t hits = count_calls_at(file, calls, count, shift);
        if (hits >= (abs(shift) <= WITHIN_A_CALL ? 3U : 2U) && 2 * hits > lines) {
            buffer_format(evidence, "its calls stand %d line%s %s", abs(shift),
                          text_plural((uint64_t)abs(shift)), shift > 0 ? "lower" : "higher");
            return true;
        }
    }
    return false;
}
