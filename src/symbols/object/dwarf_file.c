#include "dwarf_file.h"

#include <dwarf.h>
#include <sys/stat.h>

#include "build_id.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

enum { COMPRESSION_ZSTD = 2 };

/* The sections without which names or lines would be missing or wrong. */
static const char *const needed[] = {"info",        "abbrev", "line",   "str",     "line_str",
                                     "str_offsets", "addr",   "ranges", "rnglists"};

PRINTF_LIKE(2, 3) static void set_fault(struct dwarf_file *debug, const char *format, ...)
{
    if (debug->fault)
        return;
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    debug->fault = arena_text(&debug->file->texts, buffer_text(&text));
    buffer_free(&text);
}

void dwarf_file_damaged(struct dwarf_file *debug)
{
    set_fault(debug, "its debug information is damaged");
}

static void set_part_missing(struct dwarf_file *debug, const char *name)
{
    set_fault(debug, "part of its debug information is in %s, which is missing or from another build", name);
}

/* Whether libelf knows a compression other than zlib depends on how it was built, so it has to be tried. */
static void inflate_sections(struct dwarf_file *debug, const struct elf_file *file, bool zlib_too)
{
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        const struct elf_section *section = elf_file_debug_section(file, needed[i]);
        GElf_Chdr header;
        if (!section || !gelf_getchdr(section->handle, &header) ||
            (header.ch_type == ELFCOMPRESS_ZLIB && !zlib_too) || elf_compress(section->handle, 0, 0) >= 0)
            continue;
        if (header.ch_type == ELFCOMPRESS_ZLIB)
            dwarf_file_damaged(debug);
        else
            set_fault(debug,
                      "its debug information is compressed with %s, which this system's libdw cannot read",
                      header.ch_type == COMPRESSION_ZSTD ? "zstd" : "an unknown method");
    }
}

/* Relative names count from where the file really is, not from a link to it. */
static void path_beside(struct buffer *out, const struct elf_file *file, const char *name)
{
    char *real = realpath(file->facts.path, NULL);
    buffer_cut(out, 0);
    if (name[0] != '/') {
        path_directory(out, real ? real : file->facts.path);
        buffer_add(out, "/");
    }
    buffer_add(out, name);
    free(real);
}

/* What ties a file to the one that dwz made. The name and the id are empty if there is no such tie. */
struct link {
    const char *name;
    struct cursor id;
    bool is_shared_file, is_damaged;
};

/* DWARF 5, section 7.3.6. Both files have this section, with the same checksum. */
static struct link read_supplement(const struct elf_file *file)
{
    enum { VERSION = 5 };
    const struct elf_section *section = elf_file_debug_section(file, "sup");
    if (section && section->header.sh_flags & SHF_COMPRESSED)
        elf_compress(section->handle, 0, 0);
    struct cursor bytes = elf_section_bytes(file, section);
    if (!bytes.left)
        return (struct link){""};
    const uint64_t version = cursor_number(&bytes, 2);
    struct link link = {.is_shared_file = cursor_byte(&bytes) != 0};
    link.name = cursor_text(&bytes);
    const uint64_t size = cursor_varint(&bytes, false);
    link.is_damaged = version != VERSION || bytes.overran || size > bytes.left;
    link.id = (struct cursor){bytes.bytes, link.is_damaged ? 0 : (size_t)size};
    return link;
}

static struct link read_link(const struct elf_file *file)
{
    struct cursor bytes = elf_section_bytes(file, elf_file_section(file, ".gnu_debugaltlink"));
    if (!bytes.left)
        return read_supplement(file);
    const char *name = cursor_text(&bytes);
    return (struct link){name, bytes, .is_damaged = bytes.overran || bytes.left < 2};
}

static bool has_id(const struct elf_file *file, const char *id)
{
    const struct link own = read_supplement(file);
    struct buffer checksum = {0};
    build_id_format(&checksum, own.id.bytes, own.id.left);
    const bool matches = text_equal(own.is_shared_file ? buffer_text(&checksum) : file->facts.build_id, id);
    buffer_free(&checksum);
    return matches && (*id || own.is_shared_file);
}

bool dwarf_file_offer_shared(struct dwarf_file *debug, const char *path)
{
    struct error error;
    struct elf_file *file = elf_file_open(path, &error);
    if (!file || !has_id(file, debug->missing.id)) {
        elf_file_free(file);
        return false;
    }
    debug->shared_file = file;
    debug->missing = (struct companion){0};
    debug->fault = NULL;
    inflate_sections(debug, file, false);
    debug->is_usable = !debug->fault;
    return true;
}

/* libdw would look for it too, but takes whatever has the name. */
static void find_shared_file(struct dwarf_file *debug, struct link link)
{
    struct buffer id = {0};
    struct buffer path = {0};
    build_id_format(&id, link.id.bytes, link.id.left);
    debug->missing = (struct companion){arena_text(&debug->file->texts, link.name),
                                        arena_text(&debug->file->texts, buffer_text(&id))};
    set_part_missing(debug, link.name);
    path_beside(&path, debug->file, link.name);
    if (!dwarf_file_offer_shared(debug, buffer_text(&path)) && id.length) {
        buffer_cut(&path, 0);
        buffer_format(&path, SYSTEM_DEBUG "/.build-id/%.2s/%s.debug", id.bytes, id.bytes + 2);
        dwarf_file_offer_shared(debug, path.bytes);
    }
    buffer_free(&id);
    buffer_free(&path);
}

void dwarf_file_init(struct dwarf_file *debug, struct elf_file *file)
{
    *debug = (struct dwarf_file){file};
    if (!elf_file_debug_section(file, "info"))
        return;
    inflate_sections(debug, file, false);
    const struct link link = read_link(file);
    if (link.is_damaged)
        dwarf_file_damaged(debug);
    if (!debug->fault && !link.is_shared_file && (*link.name || link.id.left))
        find_shared_file(debug, link);
    debug->is_usable = !debug->fault;
}

/* Returns the bytes of the next section after `*section` whose name ends in `suffix`, or in that and .dwo. */
static const Elf_Data *next_section(Elf *elf, Elf_Scn **section, const char *suffix)
{
    size_t names = 0;
    while (elf_getshdrstrndx(elf, &names) == 0 && (*section = elf_nextscn(elf, *section)) != NULL) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(*section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        const char *found = name && strstr(name, "debug_") ? strrchr(name, '_') : NULL;
        if (!found || !text_starts(found, suffix) || (found[strlen(suffix)] && !text_ends(found, ".dwo")))
            continue;
        const Elf_Data *data = elf_getdata(*section, NULL);
        if (data && data->d_buf && data->d_size > 0)
            return data;
    }
    return NULL;
}

/* libdw hands out pointers into the tables of strings without checking that the last one ends. */
static bool strings_end(Dwarf *dwarf)
{
    Elf *elf = dwarf_getelf(dwarf);
    Elf_Scn *section = NULL;
    for (const Elf_Data *data; elf && (data = next_section(elf, &section, "_str"));)
        if (((const char *)data->d_buf)[data->d_size - 1] != '\0')
            return false;
    return elf != NULL;
}

Dwarf *dwarf_file_begin(struct dwarf_file *debug)
{
    if (!debug->is_usable || debug->dwarf)
        return debug->is_usable ? debug->dwarf : NULL;
    inflate_sections(debug, debug->file, true);
    if (debug->shared_file) {
        inflate_sections(debug, debug->shared_file, true);
        debug->shared = dwarf_begin_elf(debug->shared_file->elf, DWARF_C_READ, NULL);
    }
    debug->dwarf = dwarf_begin_elf(debug->file->elf, DWARF_C_READ, NULL);
    if (!strings_end(debug->dwarf) || (debug->shared_file && !strings_end(debug->shared)))
        dwarf_file_damaged(debug);
    else if (debug->shared)
        dwarf_setalt(debug->dwarf, debug->shared);
    debug->is_usable = !debug->fault;
    return debug->is_usable ? debug->dwarf : NULL;
}

/* Returns the bytes from `start` to the end of the section of entries that holds it; none if none does. */
static struct cursor entries_from(Dwarf *dwarf, const void *start)
{
    Elf_Scn *section = NULL;
    for (const Elf_Data *data; (data = next_section(dwarf_getelf(dwarf), &section, "_info"));) {
        const uintptr_t offset = (uintptr_t)start - (uintptr_t)data->d_buf;
        if (offset < data->d_size)
            return (struct cursor){start, data->d_size - offset};
    }
    return (struct cursor){0};
}

/* Nor does libdw check that a text inside an entry ends, and it lets an index point just past its table. */
static bool is_whole(const Dwarf_Attribute *attribute, const char *text)
{
    Dwarf *dwarf = dwarf_cu_getdwarf(attribute->cu);
    if (attribute->form == DW_FORM_string)
        return memchr(text, '\0', entries_from(dwarf, text).left) != NULL;
    const bool is_index = attribute->form == DW_FORM_strx || attribute->form == DW_FORM_GNU_str_index ||
                          (attribute->form >= DW_FORM_strx1 && attribute->form <= DW_FORM_strx4);
    return !is_index ||
           dwarf_getstring(dwarf, (uintptr_t)text - (uintptr_t)dwarf_getstring(dwarf, 0, NULL), NULL);
}

/* libdw 0.188 looks for the target of a DW_FORM_ref_sup in the file that refers to it. */
static bool follow_reference(Dwarf_Attribute *reference, Dwarf_Die *target)
{
    if (reference->form != DW_FORM_ref_sup4 && reference->form != DW_FORM_ref_sup8)
        return dwarf_formref_die(reference, target) != NULL;
    Dwarf *dwarf = dwarf_cu_getdwarf(reference->cu), *shared = dwarf_getalt(dwarf);
    const char *ident = elf_getident(dwarf_getelf(dwarf), NULL);
    struct cursor bytes = entries_from(dwarf, reference->valp);
    bytes.is_big_endian = ident && ident[EI_DATA] == ELFDATA2MSB;
    const uint64_t offset = cursor_number(&bytes, reference->form == DW_FORM_ref_sup4 ? 4 : 8);
    return shared && !bytes.overran && dwarf_offdie(shared, offset, target);
}

Dwarf_Attribute *die_attribute(Dwarf_Die *die, unsigned attribute, Dwarf_Attribute *found)
{
    enum { LONGEST_CHAIN = 16 };
    Dwarf_Die origin;
    for (int i = 0; i < LONGEST_CHAIN; i++, die = &origin) {
        if (dwarf_attr(die, attribute, found))
            return found;
        if ((!dwarf_attr(die, DW_AT_abstract_origin, found) &&
             !dwarf_attr(die, DW_AT_specification, found)) ||
            !follow_reference(found, &origin))
            break;
    }
    return NULL;
}

const char *die_text(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    const char *text = dwarf_formstring(die_attribute(die, attribute, &found));
    return text && is_whole(&found, text) ? text : "";
}

static bool is_special_file(const struct elf_file *beside, const char *name)
{
    struct buffer path = {0};
    path_beside(&path, beside, name);
    struct stat status;
    const bool is_special = stat(buffer_text(&path), &status) == 0 && !S_ISREG(status.st_mode);
    buffer_free(&path);
    return is_special;
}

bool dwarf_file_full_unit(struct dwarf_file *debug, Dwarf_Die *unit, Dwarf_Die *full)
{
    uint8_t type = 0;
    *full = *unit;
    if (dwarf_cu_info(unit->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) != 0 || type != DW_UT_skeleton)
        return true;
    const char *name =
        die_text(unit, dwarf_hasattr(unit, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
    struct buffer built = {0};
    buffer_format(&built, "%s/%s", die_text(unit, DW_AT_comp_dir), name);
    /* These are the two places that libdw tries, and it would wait for ever on a FIFO. */
    const bool found = !is_special_file(debug->file, name) &&
                       !is_special_file(debug->file, buffer_text(&built)) &&
                       dwarf_cu_info(unit->cu, NULL, NULL, NULL, full, NULL, NULL, NULL) == 0 && full->addr &&
                       strings_end(dwarf_cu_getdwarf(full->cu));
    buffer_free(&built);
    if (!found)
        set_part_missing(debug, name);
    return found;
}

void dwarf_file_end(struct dwarf_file *debug)
{
    dwarf_end(debug->dwarf);
    dwarf_end(debug->shared);
    elf_file_free(debug->shared_file);
    *debug = (struct dwarf_file){0};
}
