#include "folded_frame.h"

#include <ctype.h>

/* How far the end of a bracket or of a command is sought, so that a line of open ones costs little. */
enum { BRACKET_REACH = 512, COMMAND_REACH = 8192 };

static const char *within(const char *at, const char *end, size_t reach)
{
    return (size_t)(end - at) > reach ? at + reach : end;
}

/* py-spy's root for --subprocesses. Returns what follows its opening quote, or NULL. */
static const char *command_start(struct slice frame)
{
    const char *at = frame.start;
    int64_t pid = 0;
    return slice_starts(frame, "process ") && field_match(&at, "process #:\"", &pid) && at <= frame.end
               ? at
               : NULL;
}

/* The command may have quotes of its own, but in a script a blank follows the semicolon after one. */
static const char *command_end(const char *command, const char *end)
{
    const char *last = within(command, end, COMMAND_REACH);
    for (const char *at = command; (at = memchr(at, '"', (size_t)(last - at))); at++)
        if (at + 1 == end || (at[1] == ';' && (at + 2 == end || !field_is_blank(at[2]))))
            return at + 1;
    return NULL;
}

/* Passes over one type of a JVM descriptor, such as I or [Ljava/lang/String, up to a class's semicolon. */
static const char *skip_jvm_type(const char *at, const char *end)
{
    while (at < end && *at == '[')
        at++;
    if (at < end && *at != 'L')
        return strchr("BCDFIJSVZ", *at) ? at + 1 : NULL;
    const char *start = at;
    while (at < end && !strchr(";() ", *at))
        at++;
    return at > start + 1 ? at : NULL;
}

/* Returns the end of "(Ljava/lang/String;I)V" at `at`, or NULL. */
static const char *signature_end(const char *at, const char *end)
{
    end = within(at, end, COMMAND_REACH);
    for (at++; at < end && *at != ')';) {
        const char *type = at + strspn(at, "[");
        at = skip_jvm_type(at, end);
        if (!at || (*type == 'L' && (at == end || *at++ != ';')))
            return NULL;
    }
    const char *result = at < end ? at + 1 : end;
    at = skip_jvm_type(result, end);
    if (!at || at == end || *at != ';' || result[strspn(result, "[")] != 'L')
        return at;
    /* Some writers leave the result's semicolon out, or let it part the frames too. */
    const struct slice rest = {at + 1, end};
    const bool is_own = !slice_length(rest) || strchr(";:", *rest.start) || slice_starts(rest, "_[") ||
                        slice_starts(rest, "->");
    return at + is_own;
}

/* JVM agents write "Ljava/lang/String;::hashCode", or with a dot. */
static bool ends_jvm_class(struct slice start, const char *end)
{
    const struct slice rest = {start.end + 1, end};
    if (!slice_starts(rest, "::") && !slice_starts(rest, "."))
        return false;
    const char *at = start.end;
    while (at > start.start && !strchr("> ;", at[-1]))
        at--;
    return *at == 'L' && (slice_starts(rest, "::") || memchr(at, '/', (size_t)(start.end - at)));
}

/* "[u8; 4]", and GCC's "[with T = int; U = char]". */
static bool closes_bracket(const char *semicolon, const char *end)
{
    const char *last = within(semicolon, end, BRACKET_REACH);
    for (const char *at = semicolon; at < last && *at != ']'; at++) {
        if (*at == ';' && (at + 1 == end || at[1] != ' '))
            return false;
        if (at + 1 < last && at[1] == ']')
            return true;
    }
    return false;
}

bool folded_may_go_on(struct slice start)
{
    size_t depth = 0;
    for (const char *at = start.start; at < start.end; at++) {
        depth += *at == '[' || *at == '(';
        depth -= depth && (*at == ']' || *at == ')');
        if (*at == 'L' && (at == start.start || strchr(")[> ", at[-1])))
            return true;
    }
    return depth || command_start(start);
}

const char *folded_frame_end(struct slice stack)
{
    const char *command = command_start(stack), *end = command ? command_end(command, stack.end) : NULL;
    if (end)
        return end;
    size_t depth = 0;
    for (const char *at = stack.start; at < stack.end; at++) {
        const char *signature = *at == '(' ? signature_end(at, stack.end) : NULL;
        if (signature)
            at = signature - 1;
        else if (*at == '[' || *at == ']')
            depth = *at == '[' ? depth + 1 : depth - (depth > 0);
        else if (*at == ';' && !(depth && closes_bracket(at, stack.end)) &&
                 !ends_jvm_class((struct slice){stack.start, at}, stack.end))
            return at;
    }
    return stack.end;
}

/* Undoes the escapes of --folded. Others stay, as they may be part of the name. */
static uint32_t keep_name(struct builder *builder, struct slice name)
{
    if (!slice_find(name, "\\x"))
        return stack_text_keep(builder, name);
    static const char escapes[][5] = {"\\x3b", "\\x20", "\\x23", "\\x5c"}, letters[] = "; #\\";
    struct buffer plain = {0};
    while (name.start < name.end) {
        size_t i = 0;
        while (i < COUNT_OF(escapes) && !slice_starts(name, escapes[i]))
            i++;
        buffer_add_bytes(&plain, i < COUNT_OF(escapes) ? &letters[i] : name.start, 1);
        name.start += i < COUNT_OF(escapes) ? strlen(escapes[i]) : 1;
    }
    const uint32_t text = profile_intern(builder->profile, buffer_text(&plain));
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

/* Returns what follows the last of these letters. */
static struct slice last_part(struct slice text, const char *separators)
{
    const char *start = text.end;
    while (start > text.start && !strchr(separators, start[-1]))
        start--;
    return (struct slice){start, text.end};
}

/* Takes ":31" off "farm/Barn.feed:31". A file such as "Barn.java:31" or a thread such as "kworker/0:1" keeps
 * it. */
static void take_java_line(struct slice *frame, bool is_compiled, int32_t *line)
{
    static const char extensions[] =
        "c cc cpp cs erl ex go h hs java jl js jsx kt lua mjs php pl pm py rb rs "
        "scala sh swift ts tsx";
    struct slice name = *frame;
    int32_t number = 0;
    if (slice_ends(name, ":-1"))
        name.end -= strlen(":-1"); /* a native method's */
    else if (!slice_take_line_number(&name, &number))
        return;
    const char *signature = slice_find(name, "(");
    const struct slice path = {name.start, signature ? signature : name.end}, method = last_part(path, ".");
    if (method.start == path.start || !slice_length(method) || slice_find(path, " ") ||
        slice_find(path, ":") || isdigit((unsigned char)*method.start) ||
        text_among(extensions, method.start, slice_length(method)))
        return;
    const struct slice type = last_part((struct slice){path.start, method.start - 1}, "./");
    if (is_compiled || isupper((unsigned char)*type.start) || slice_find(path, "$")) {
        *frame = name;
        *line = number;
    }
}

/* async-profiler ends a stack with the class that was allocated or locked, and gives it the marks of frames:
 * _[k] outside a thread's own buffer, else _[i]. The kernel has no such names. */
static bool names_a_class(struct slice name, char mark)
{
    if (slice_ends(name, "[]"))
        return true;
    const struct slice last = last_part(name, "./");
    if (mark == 'k' && slice_find((struct slice){name.start + 1, name.end}, "$"))
        return true;
    if (!slice_length(last) || !isupper((unsigned char)*last.start) || slice_find(name, ":") ||
        slice_find(name, " ") || slice_find(name, "("))
        return false;
    /* "zinc/Buffer.Grow" and "Buffer.Grow" are methods. */
    if (last.start > name.start)
        return islower((unsigned char)*name.start) && !(slice_find(name, "/") && slice_find(name, "."));
    return mark == 'k' && !slice_find(name, "_") && islower((unsigned char)name.start[1]);
}

/* Takes such as _[j] off, and returns its letter, or 0. One method has several, as it is compiled in turn.
 * The kernel's _[k] stays, to tell it apart. */
static char take_mark(struct slice *frame)
{
    enum { MARK_LENGTH = sizeof "_[j]" - 1 };
    if (slice_length(*frame) <= MARK_LENGTH || !text_starts(frame->end - MARK_LENGTH, "_[") ||
        frame->end[-1] != ']')
        return 0;
    const char mark = frame->end[-2];
    const struct slice name = {frame->start, frame->end - MARK_LENGTH};
    const bool is_class = (mark == 'k' || mark == 'i') && names_a_class(name, mark);
    if (!is_class && !strchr("ji01", mark))
        return 0;
    *frame = name;
    if (is_class)
        return 0;
    return mark;
}

void folded_parse_frame(struct builder *builder, struct slice frame, bool is_austin, text_calls *calls)
{
    frame = slice_trim(frame);
    const char mark = take_mark(&frame);
    struct text_call call = {.is_inlined = mark == 'i'};
    struct slice file;
    int32_t line = 0;
    if (!command_start(frame) &&
        (is_austin ? split_austin(&frame, &file, &line) : split_source(&frame, &file, &line))) {
        call.file = stack_text_keep(builder, file);
        call.line = line;
    } else {
        take_java_line(&frame, mark != 0, &call.line);
    }
    call.name = keep_name(builder, frame);
    /* A name with escapes is as ptui wrote it. */
    if (call.line || slice_find(frame, "\\x3b"))
        vec_push(calls, call);
    else
        stack_text_push(builder, call, calls);
}
