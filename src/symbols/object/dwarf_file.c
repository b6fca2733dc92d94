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

static struct elf_file *open_with_id(const char *path, const char *build_id)
{
    struct error error;
    struct elf_file *file = elf_file_open(path, &error);
    if (!file || text_equal(file->facts.build_id, build_id))
        return file;
    elf_file_free(file);
    return NULL;
}

/* libdw would look for it too, but takes whatever has the name. */
static void find_shared_file(struct dwarf_file *debug)
{
    const struct cursor link =
        elf_section_bytes(debug->file, elf_file_section(debug->file, ".gnu_debugaltlink"));
    if (link.left == 0)
        return;
    const char *name = (const char *)link.bytes;
    const struct cursor id_bytes = cursor_after(link, strnlen(name, link.left) + 1);
    if (id_bytes.left < 2) {
        dwarf_file_damaged(debug);
        return;
    }
    struct buffer id = {0};
    struct buffer path = {0};
    build_id_format(&id, id_bytes.bytes, id_bytes.left);
    path_beside(&path, debug->file, name);
    debug->shared_file = open_with_id(buffer_text(&path), buffer_text(&id));
    if (!debug->shared_file) {
        buffer_cut(&path, 0);
        buffer_format(&path, SYSTEM_DEBUG "/.build-id/%.2s/%s.debug", buffer_text(&id), buffer_text(&id) + 2);
        debug->shared_file = open_with_id(buffer_text(&path), buffer_text(&id));
    }
    if (!debug->shared_file)
        set_part_missing(debug, name);
    buffer_free(&id);
    buffer_free(&path);
}

void dwarf_file_init(struct dwarf_file *debug, struct elf_file *file)
{
    *debug = (struct dwarf_file){file};
    if (!elf_file_debug_section(file, "info"))
        return;
    inflate_sections(debug, file, false);
    find_shared_file(debug);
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

static bool ends_among_entries(Dwarf *dwarf, const char *text)
{
    Elf_Scn *section = NULL;
    for (const Elf_Data *data; (data = next_section(dwarf_getelf(dwarf), &section, "_info"));) {
        const uintptr_t offset = (uintptr_t)text - (uintptr_t)data->d_buf;
        if (offset < data->d_size)
            return memchr(text, '\0', data->d_size - offset) != NULL;
    }
    return false;
}

/* Nor does libdw check that a text inside an entry ends, and it lets an index point just past its table. */
static bool is_whole(const Dwarf_Attribute *attribute, const char *text)
{
    Dwarf *dwarf = dwarf_cu_getdwarf(attribute->cu);
    if (attribute->form == DW_FORM_string)
        return ends_among_entries(dwarf, text);
    const bool is_index = attribute->form == DW_FORM_strx || attribute->form == DW_FORM_GNU_str_index ||
                          (attribute->form >= DW_FORM_strx1 && attribute->form <= DW_FORM_strx4);
    return !is_index ||
           dwarf_getstring(dwarf, (uintptr_t)text - (uintptr_t)dwarf_getstring(dwarf, 0, NULL), NULL);
}

const char *die_text(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    const char *text = dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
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
