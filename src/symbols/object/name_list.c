#include "name_list.h"

#include "elf_file.h"
#include "ptui/base/intern.h"
#include "ptui/base/text.h"
#include <ctype.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* kallsyms has no sizes. A longer gap lies between two areas of code, not within a function. */
enum { LONGEST_FUNCTION = 1 << 20, LAST_FUNCTION = 4096, LONGEST_LINE = 1 << 16 };

struct listed {
    uint64_t address;
    uint32_t order, name; /* `name` is NONE for what only ends the function before it */
};

struct name_list {
    struct arena arena;
    VEC(const char *) names;
    span_vec spans;
    struct intern anchors;
    VEC(uint64_t) anchor_addresses;
    VEC(struct listed) listed; /* while kallsyms is read */
    size_t bad_lines;
};

static uint32_t add_name(struct name_list *list, const char *name)
{
    vec_push(&list->names, arena_text(&list->arena, name));
    return (uint32_t)list->names.count - 1;
}

static unsigned value_of_digit(char digit)
{
    return (unsigned)(digit <= '9' ? digit - '0' : (digit | ('a' - 'A')) - 'a' + 10);
}

/* Reads a number that a blank follows. */
static bool take_hex(char **at, uint64_t *value)
{
    char *next = *at + strspn(*at, " \t");
    if (next[0] == '0' && (next[1] == 'x' || next[1] == 'X'))
        next += 2;
    const char *start = next;
    uint64_t sum = 0;
    for (; isxdigit((unsigned char)*next) && sum <= UINT64_MAX / 16; next++)
        sum = sum * 16 + value_of_digit(*next);
    *value = sum;
    *at = next;
    return next > start && (*next == ' ' || *next == '\t');
}

/* "7f3a10 4c name". Code that was compiled later replaces what stood there before. */
static bool add_jit_line(struct name_list *list, char *line)
{
    uint64_t start = 0, size = 0;
    if (!take_hex(&line, &start) || !take_hex(&line, &size) || start + size < start)
        return false;
    line += strspn(line, " \t");
    if (size && *line)
        vec_push(&list->spans, (struct span){start, start + size, add_name(list, line)});
    return true;
}

static void add_anchor(struct name_list *list, const char *name, uint64_t address)
{
    const uint32_t index = intern_add_text(&list->anchors, name);
    if (index == list->anchor_addresses.count)
        vec_push(&list->anchor_addresses, address);
    else if (address < list->anchor_addresses.items[index])
        list->anchor_addresses.items[index] = address;
}

static bool is_kernel_marker(const char *name)
{
    if (*name != '_')
        return *name == '$';
    return text_is_one_of(name, "_text _stext _etext _sinittext _einittext _edata _end") ||
           (name[1] == '_' && (text_ends(name, "text_start") || text_ends(name, "text_end")));
}

/* "ffffffffc0123000 t name\t[module]" */
static bool add_kernel_line(struct name_list *list, char *line)
{
    uint64_t address = 0;
    if (!take_hex(&line, &address) || !line[1] || line[2] != ' ' || !line[3])
        return false;
    const bool is_code = strchr("tTwW", line[1]) != NULL;
    char *module = line + 3;
    const char *name = strsep(&module, "\t");
    const bool is_marker = is_kernel_marker(name);
    if (!address) /* hidden from this user */
        return true;
    if (module ? is_code : is_marker)
        add_anchor(list, module ? module : name, address);
    const struct listed listed = {address, (uint32_t)list->listed.count,
                                  is_code && !is_marker ? add_name(list, name) : NONE};
    vec_push(&list->listed, listed);
    return true;
}

/* Of several names for one address, perf shows the last. */
static int order_listed(const void *a, const void *b, void *context)
{
    (void)context;
    const struct listed *x = a, *y = b;
    if (x->address != y->address)
        return ORDER(x->address, y->address);
    const int by_naming = ORDER(x->name != NONE, y->name != NONE);
    return by_naming ? by_naming : ORDER(x->order, y->order);
}

/* The kernel's own symbols come in order of address, so without modules only aliases need sorting. */
static void sort_listed(struct name_list *list)
{
    struct listed *items = list->listed.items;
    for (size_t i = 1; i < list->listed.count; i++) {
        if (items[i - 1].address > items[i].address) {
            vec_sort(&list->listed, order_listed, NULL);
            return;
        }
    }
    for (size_t start = 0, end = 0; start < list->listed.count; start = end) {
        while (end < list->listed.count && items[end].address == items[start].address)
            end++;
        if (end - start > 1)
            qsort_r(items + start, end - start, sizeof *items, order_listed, NULL);
    }
}

static void end_each_at_the_next(struct name_list *list)
{
    sort_listed(list);
    for (size_t i = 0; i < list->listed.count; i++) {
        const struct listed *listed = &list->listed.items[i];
        const uint64_t gap = i + 1 < list->listed.count ? listed[1].address - listed->address : UINT64_MAX;
        const uint64_t end = listed->address + (gap > LONGEST_FUNCTION ? LAST_FUNCTION : gap);
        if (listed->name != NONE && end > listed->address)
            vec_push(&list->spans, (struct span){listed->address, end, listed->name});
    }
    vec_free(&list->listed);
}

static void read_lines(struct name_list *list, FILE *file, enum name_list_form form)
{
    char *line = memory_resize(NULL, LONGEST_LINE, 1);
    for (bool is_start = true; fgets(line, LONGEST_LINE, file);) {
        const bool is_whole = is_start;
        is_start = strchr(line, '\n') != NULL;
        line[strcspn(line, "\r\n")] = '\0';
        if (is_whole && *line)
            list->bad_lines +=
                !(form == LIST_JIT_MAP ? add_jit_line(list, line) : add_kernel_line(list, line));
    }
    free(line);
}

bool name_list_is_trusted(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (!status.st_uid || !geteuid() || status.st_uid == geteuid());
}

struct name_list *name_list_read(const char *path, enum name_list_form form)
{
    struct error error;
    const int descriptor = open_regular_file(path, &error);
    if (descriptor < 0)
        return NULL;
    FILE *file = fdopen(descriptor, "r");
    if (!file)
        memory_exhausted();
    struct name_list *list = memory_zeroed(1, sizeof *list);
    read_lines(list, file, form);
    fclose(file);
    end_each_at_the_next(list);
    spans_flatten(&list->spans);
    if (list->spans.count)
        return list;
    name_list_free(list);
    return NULL;
}

const char *name_list_at(const struct name_list *list, uint64_t address)
{
    const uint32_t name = spans_find(&list->spans, address);
    return name == NONE ? NULL : list->names.items[name];
}

uint64_t name_list_anchor(const struct name_list *list, const char *name)
{
    const uint32_t index = intern_find_text(&list->anchors, name);
    return index == NONE ? 0 : list->anchor_addresses.items[index];
}

size_t name_list_bad_lines(const struct name_list *list)
{
    return list->bad_lines;
}

void name_list_free(struct name_list *list)
{
    if (!list)
        return;
    arena_free(&list->arena);
    vec_free(&list->names);
    vec_free(&list->spans);
    intern_free(&list->anchors);
    vec_free(&list->anchor_addresses);
    free(list);
}
