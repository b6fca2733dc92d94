/* The versions that paths name, and the files in which a tree of Go source names its own. */
#include <ctype.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/source/fit.h"

static const char digits[] = "0123456789";

/* Returns where the first number with a dot in it starts among the `length` bytes; else `length`. */
static size_t find_version(const char *name, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        const size_t run = strspn(name + at, digits);
        if (run && name[at + run] == '.' && isdigit((unsigned char)name[at + run + 1]))
            return at;
        at += run;
    }
    return length;
}

/* Returns the component that stands before the path's last `count`, or NULL. */
static const char *component_before(const char *path, int count)
{
    const char *at = path + strlen(path);
    for (int i = 0; i <= count; i++) {
        if (at == path)
            return NULL;
        at -= i > 0;
        while (at > path && !strchr("/\\", at[-1]))
            at--;
    }
    return at;
}

/* Where the paths part, "yaml@v1.2.0" against "yaml@v1.3.0" or "python3.11" against "python3.12". */
static bool directories_differ(const char *recorded, const char *found, struct buffer *evidence)
{
    const int shared = path_shared_suffix(recorded, found);
    const char *theirs = component_before(recorded, shared), *ours = component_before(found, shared);
    /* Packages have versions of their own, and Go's releases are compared without their patch level. */
    if (!shared || !theirs || !ours || strstr(ours, "-packages/") || strstr(ours, "/node_modules/") ||
        text_starts(ours, "go1.") || text_starts(ours, "toolchain@"))
        return false;
    const size_t their_length = strcspn(theirs, "/\\"), our_length = strcspn(ours, "/");
    const size_t stem = find_version(theirs, their_length);
    if (!stem || stem == their_length || stem != find_version(ours, our_length) || stem == our_length ||
        strncmp(theirs, ours, stem) != 0)
        return false;
    const size_t length = strspn(theirs + stem, "0123456789.");
    if (!memchr(theirs, '@', their_length) && length == strspn(ours + stem, "0123456789.") &&
        strncmp(theirs + stem, ours + stem, length) == 0)
        return false;
    buffer_format(evidence, "it is of %.*s, not %.*s", (int)our_length, ours, (int)their_length, theirs);
    return true;
}

/* Reads `name` in the directory that the last `marker` in `path` names or follows. NULL if it cannot. */
static struct source_file *read_beside(const char *path, const char *marker, const char *name)
{
    const char *last = NULL;
    for (const char *at = path; (at = strstr(at, marker)); at++)
        last = at;
    if (!last)
        return NULL;
    struct buffer label = {0};
    struct error ignored;
    buffer_format(&label, "%.*s/%s", (int)(last - path), path, name);
    struct source_file *file = source_read(label.bytes, &ignored);
    buffer_free(&label);
    return file;
}

/* Returns the 21 of "go1.21.3" or "go-1.21", or 0. */
static long go_release_in(const char *text)
{
    static const char *const prefixes[] = {"go1.", "go-1.", "/go/1.", "go@1."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const char *at = strstr(text, prefixes[i]);
        if (at)
            return strtol(at + strlen(prefixes[i]), NULL, 10);
    }
    return 0;
}

static bool go_roots_differ(const char *recorded, const char *found, struct buffer *evidence)
{
    const bool is_go = (text_ends(found, ".go") || text_ends(found, ".s")) && strstr(found, "/src/");
    const long theirs = is_go ? go_release_in(recorded) : 0;
    struct source_file *label = theirs ? read_beside(found, "/src/", "VERSION") : NULL;
    const long ours = go_release_in(source_has_line(label, 1) ? source_line(label, 1) : found);
    source_free(label);
    if (!theirs || !ours || ours == theirs)
        return false;
    buffer_format(evidence, "it is of Go 1.%ld, not 1.%ld", ours, theirs);
    return true;
}

/* vendor/modules.txt has a line "# MODULE VERSION" for each. */
static bool vendored_module_differs(const char *recorded, const char *found, struct buffer *evidence)
{
    const char *version = strstr(recorded, "@v"), *vendored = strstr(found, "/vendor/");
    struct source_file *list =
        version && vendored ? read_beside(found, "/vendor/", "vendor/modules.txt") : NULL;
    if (!list)
        return false;
    const char *module = vendored + strlen("/vendor/"), *rest = strchrnul(++version, '/');
    struct buffer prefix = {0};
    if (text_ends(module, rest))
        buffer_format(&prefix, "# %.*s ", (int)(strlen(module) - strlen(rest)), module);
    bool differs = false;
    for (int32_t number = 1; prefix.length && !differs && source_has_line(list, number); number++) {
        const char *line = source_line(list, number);
        if (!text_starts(line, prefix.bytes))
            continue;
        differs = !strstr(line, "=>") && !text_among(line, version, (size_t)(rest - version));
        if (differs)
            buffer_format(evidence, "it is of %s, not %.*s", line + prefix.length, (int)(rest - version),
                          version);
    }
    buffer_free(&prefix);
    source_free(list);
    return differs;
}

bool source_is_of_other_release(const char *recorded, const char *found, struct buffer *evidence)
{
    return directories_differ(recorded, found, evidence) || go_roots_differ(recorded, found, evidence) ||
           vendored_module_differs(recorded, found, evidence);
}
