#include "ptui/base/path.h"

#include "ptui/base/text.h"

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void path_directory(struct buffer *out, const char *path)
{
    const size_t length = (size_t)(path_base(path) - path);
    buffer_cut(out, 0);
    if (length)
        buffer_add_bytes(out, path, length > 1 ? length - 1 : 1);
    else
        buffer_add(out, ".");
}

void path_clean(struct buffer *out, const char *path)
{
    const bool rooted = *path == '/';
    buffer_cut(out, 0);
    if (*path != '.' && !strstr(path, "/.") && !strstr(path, "//") && !text_ends(path, "/")) {
        buffer_add(out, path); /* as most are */
        return;
    }
    buffer_add(out, rooted ? "/" : "");
    size_t fixed = out->length; /* the root, or leading ".." that nothing can cancel */
    for (const char *at = path; *at;) {
        const size_t length = strcspn(at, "/");
        const bool is_parent = length == 2 && text_starts(at, "..");
        if (is_parent && out->length > fixed) {
            const size_t start = (size_t)(path_base(out->bytes) - out->bytes);
            buffer_cut(out, start > fixed ? start - 1 : fixed);
        } else if (length && !(length == 1 && *at == '.') && !(is_parent && rooted)) {
            if (out->length > (rooted ? 1U : 0U))
                buffer_add(out, "/");
            buffer_add_bytes(out, at, length);
            fixed = is_parent ? out->length : fixed;
        }
        at += length + (at[length] == '/');
    }
    if (*path && !out->length)
        buffer_add(out, ".");
}

void path_join(struct buffer *out, const char *directory, const char *name)
{
    buffer_cut(out, 0);
    buffer_format(out, "%s%s%s", directory, text_ends(directory, "/") ? "" : "/", name + strspn(name, "/"));
}

const char *path_trim(const char *path, const char *prefixes)
{
    static const char build_directory[] = "/proc/self/cwd/";
    const char *rest = NULL;
    struct buffer prefix = {0};
    while (!rest && text_next_item(&prefixes, ':', &prefix)) {
        if (!text_ends(prefix.bytes, "/"))
            buffer_add(&prefix, "/");
        if (text_starts(path, prefix.bytes))
            rest = path + prefix.length;
    }
    buffer_free(&prefix);
    if (rest)
        return rest;
    return text_starts(path, build_directory) ? path + strlen(build_directory) : path;
}

static bool starts_component(const char *path, size_t at)
{
    return at == 0 || path[at - 1] == '/' || path[at - 1] == '\\';
}

int path_shared_suffix(const char *a, const char *b)
{
    int shared = 0;
    for (size_t i = strlen(a), j = strlen(b); i > 0 && j > 0;) {
        if (a[i - 1] != b[j - 1] && !(starts_component(a, i) && starts_component(b, j)))
            break;
        const bool in_name = !starts_component(a, i);
        i--, j--;
        shared += in_name && starts_component(a, i) && starts_component(b, j);
    }
    return shared;
}

const char *path_tail(const char *path, int count)
{
    const char *at = path + strlen(path);
    while (at > path && (!strchr("/\\", at[-1]) || --count > 0))
        at--;
    return at;
}
