#include "elf_symbols.h"

#include <limits.h>

#include "ptui/base/text.h"

/* Some linkers give these a type and a size, as if they were functions. */
static const char markers[] = "etext _etext __etext edata _edata _end __bss_start runtime.text runtime.etext "
                              "go:buildid go.buildid go:textfipsstart go:textfipsend";

/* A walk over the defined symbols of a file's .symtab and .dynsym. */
struct walk {
    const struct elf_file *file;
    size_t section;
    int next;
    GElf_Sym entry;
    const char *name;
};

static bool walk_on(struct walk *walk)
{
    for (; walk->section < walk->file->sections.count; walk->section++, walk->next = 0) {
        const struct elf_section *table = &walk->file->sections.items[walk->section];
        if (table->header.sh_type != SHT_SYMTAB && table->header.sh_type != SHT_DYNSYM)
            continue;
        Elf_Data *data = elf_getdata(table->handle, NULL);
        while (data && walk->next < INT_MAX && gelf_getsym(data, walk->next++, &walk->entry)) {
            if (walk->entry.st_shndx == SHN_UNDEF || GELF_ST_TYPE(walk->entry.st_info) == STT_FILE)
                continue;
            /* The lowest bit marks Thumb code. */
            if (walk->file->facts.machine == EM_ARM && GELF_ST_TYPE(walk->entry.st_info) == STT_FUNC)
                walk->entry.st_value &= ~(uint64_t)1;
            walk->name = elf_strptr(walk->file->elf, table->header.sh_link, walk->entry.st_name);
            if (walk->name && *walk->name)
                return true;
        }
    }
    return false;
}

const char *without_go_abi(struct arena *texts, const char *name)
{
    const size_t length = strlen(name);
    const size_t suffix = strlen(".abi0");
    return length > suffix && text_ends(name, ".abi0") ? arena_copy(texts, name, length - suffix) : name;
}

static const char *plain_name(struct elf_file *file, const char *name)
{
    /* In a Go name, @ is part of a type or a path and not the start of a version. */
    const char *version = strchr(name + 1, '@');
    if (version && !memchr(name, '/', (size_t)(version - name)) &&
        !memchr(name, '[', (size_t)(version - name)))
        return arena_copy(&file->texts, name, (size_t)(version - name));
    return without_go_abi(&file->texts, name);
}

static bool is_function(const struct walk *walk)
{
    const GElf_Sym *entry = &walk->entry;
    const unsigned type = GELF_ST_TYPE(entry->st_info);
    return (type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && walk->name[0] != '$')) &&
           entry->st_size > 0 && entry->st_shndx != SHN_ABS &&
           elf_file_is_code(walk->file, entry->st_value) &&
           entry->st_value + entry->st_size > entry->st_value &&
           elf_file_is_code(walk->file, entry->st_value + entry->st_size - 1) &&
           !text_is_one_of(walk->name, markers);
}

/* Among aliases, the name that programs use is the best. The vDSO's is the exception: libc's function of
 * that name calls it, which would pass for recursion. */
static unsigned alias_rank_of(const char *name, bool is_resolver, bool is_local)
{
    if (text_starts(name, "__vdso_"))
        return 0;
    const size_t underscores = text_starts(name, "_Z") ? 0 : strspn(name, "_");
    return 1 + 8U * is_resolver + 4U * is_local + (underscores < 3 ? (unsigned)underscores : 3);
}

static void add_functions(struct elf_symbols *symbols, struct elf_file *file)
{
    for (struct walk walk = {file}; walk_on(&walk);) {
        if (!is_function(&walk))
            continue;
        const bool is_resolver = GELF_ST_TYPE(walk.entry.st_info) == STT_GNU_IFUNC;
        const bool is_local = GELF_ST_BIND(walk.entry.st_info) == STB_LOCAL;
        const unsigned alias_rank = alias_rank_of(walk.name, is_resolver, is_local);
        const struct binary_symbol symbol = {plain_name(file, walk.name), walk.entry.st_value,
                                             walk.entry.st_size};
        vec_push(&symbols->all, (struct elf_symbol){symbol, alias_rank, is_resolver});
    }
}

/* Later means preferred: the inner of two nested symbols, and the better of two aliases. */
static int by_preference(const void *first, const void *second, void *context)
{
    (void)context;
    const struct elf_symbol *a = first;
    const struct elf_symbol *b = second;
    if (a->symbol.start != b->symbol.start)
        return ORDER(a->symbol.start, b->symbol.start);
    if (a->symbol.size != b->symbol.size)
        return ORDER(b->symbol.size, a->symbol.size);
    if (a->alias_rank != b->alias_rank)
        return ORDER(b->alias_rank, a->alias_rank);
    const int shorter = ORDER(strlen(b->symbol.name), strlen(a->symbol.name));
    return shorter ? shorter : strcmp(b->symbol.name, a->symbol.name);
}

static void index_from(struct elf_symbols *symbols, size_t first)
{
    for (size_t i = first; i < symbols->all.count; i++) {
        const struct binary_symbol *symbol = &symbols->all.items[i].symbol;
        vec_push(&symbols->extents, (struct span){symbol->start, symbol->start + symbol->size, (uint32_t)i});
    }
    spans_flatten(&symbols->extents);
}

void elf_symbols_read(struct elf_symbols *symbols, struct elf_file *file, struct elf_file *debug)
{
    add_functions(symbols, file);
    if (debug)
        add_functions(symbols, debug);
    vec_sort(&symbols->all, by_preference, NULL);
    index_from(symbols, 0);

    plt_stubs stubs = plt_find_stubs(file, symbols);
    for (size_t i = 0; i < stubs.count; i++)
        vec_push(&symbols->all, (struct elf_symbol){stubs.items[i]});
    index_from(symbols, symbols->all.count - stubs.count);
    vec_free(&stubs);
}

const struct binary_symbol *elf_symbols_at(const struct elf_symbols *symbols, uint64_t address,
                                           const char *hint)
{
    enum { MOST_ALIASES = 256 };
    const uint32_t found = spans_find(&symbols->extents, address);
    if (found == NONE)
        return NULL;
    const struct elf_symbol *best = &symbols->all.items[found];
    for (uint32_t back = 1; hint && back <= found && back <= MOST_ALIASES; back++) {
        const struct elf_symbol *alias = best - back;
        if (alias->symbol.start != best->symbol.start || alias->symbol.size != best->symbol.size ||
            alias->alias_rank != best->alias_rank)
            break;
        if (text_equal(alias->symbol.name, hint))
            return &alias->symbol;
    }
    return &best->symbol;
}

const char *elf_symbols_ifunc(const struct elf_symbols *symbols, uint64_t address)
{
    for (uint32_t i = spans_find(&symbols->extents, address);
         i != NONE && symbols->all.items[i].symbol.start == address; i--)
        if (symbols->all.items[i].is_resolver)
            return symbols->all.items[i].symbol.name;
    return NULL;
}

bool elf_symbol_named(struct elf_file *file, const char *name, struct binary_symbol *symbol)
{
    const size_t length = strlen(name);
    for (struct walk walk = {file}; walk_on(&walk);) {
        if (strncmp(walk.name, name, length) != 0)
            continue;
        const char *rest = walk.name + length;
        if (*rest == '\0' || *rest == '@' || text_equal(rest, ".abi0")) {
            *symbol =
                (struct binary_symbol){plain_name(file, walk.name), walk.entry.st_value, walk.entry.st_size};
            return true;
        }
    }
    return false;
}

void elf_symbols_free(struct elf_symbols *symbols)
{
    vec_free(&symbols->all);
    vec_free(&symbols->extents);
}
