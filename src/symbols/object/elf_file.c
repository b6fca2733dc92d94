#include "elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build_id.h"
#include "ptui/base/text.h"

enum { GO_BUILD_ID_NOTE = 4 };

/* Linkers make a handful. Each look at the code goes through them all. */
enum { MOST_SEGMENTS = 1000 };

static const char *why_not_open(int cause)
{
    if (cause == EACCES)
        return "you may not read it";
    return cause == EMFILE ? "ptui has as many files open as ulimit -n allows" : strerror(cause);
}

int open_regular_file(const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        error_format(error, false, "it is not a regular file");
        return -1;
    }
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        error_format(error, false, "%s", why_not_open(errno));
    return descriptor;
}

static const char *machine_name(const GElf_Ehdr *header)
{
    const bool is_wide = header->e_ident[EI_CLASS] == ELFCLASS64;
    switch (header->e_machine) {
    case EM_X86_64:
        return "x86-64";
    case EM_386:
        return "32-bit x86";
    case EM_AARCH64:
        return "AArch64";
    case EM_ARM:
        return "32-bit ARM";
    case EM_RISCV:
        return "RISC-V";
    case EM_PPC64:
        return "64-bit PowerPC";
    case EM_PPC:
        return "32-bit PowerPC";
    case EM_S390:
        return is_wide ? "s390x" : "s390";
    case EM_MIPS:
        return "MIPS";
    default:
        return "an uncommon architecture";
    }
}

static bool holds(const struct elf_file *file, uint64_t offset, uint64_t size)
{
    return size == 0 || (offset <= file->size && size <= file->size - offset);
}

static bool cut_short(struct error *error)
{
    return error_set(error, "it is cut short or damaged: its headers describe more than the file holds");
}

static bool damaged(struct error *error)
{
    return error_set(error, "it is damaged: its ELF headers cannot be read");
}

static void read_notes(struct elf_file *file, Elf_Data *data)
{
    GElf_Nhdr note;
    size_t owner_at = 0;
    size_t text_at = 0;
    for (size_t at = 0; data && (at = gelf_getnote(data, at, &note, &owner_at, &text_at)) != 0;) {
        const uint8_t *bytes = data->d_buf;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 && memcmp(bytes + owner_at, "GNU", 4) == 0) {
            struct buffer hex = {0};
            build_id_format(&hex, bytes + text_at, note.n_descsz);
            file->facts.build_id = arena_text(&file->texts, buffer_text(&hex));
            buffer_free(&hex);
        }
        if (note.n_type == GO_BUILD_ID_NOTE && note.n_namesz >= 3 && memcmp(bytes + owner_at, "Go", 3) == 0)
            file->facts.go_build_id = arena_copy(&file->texts, bytes + text_at, note.n_descsz);
    }
}

static bool read_sections(struct elf_file *file, const GElf_Ehdr *header, struct error *error)
{
    size_t count = 0;
    size_t names = 0;
    if (header->e_shoff == 0)
        return true;
    if (!holds(file, header->e_shoff,
               (uint64_t)header->e_shentsize * (header->e_shnum ? header->e_shnum : 1)))
        return cut_short(error);
    if (elf_getshdrnum(file->elf, &count) != 0 || elf_getshdrstrndx(file->elf, &names) != 0)
        return damaged(error);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        struct elf_section section = {.handle = elf_getscn(file->elf, i)};
        const GElf_Shdr *own = gelf_getshdr(section.handle, &section.header);
        if (!own)
            return damaged(error);
        const uint64_t size = own->sh_type == SHT_NOBITS || own->sh_type == SHT_NULL ? 0 : own->sh_size;
        total += size;
        if (!holds(file, own->sh_offset, size) || total / 2 > file->size)
            return cut_short(error);
        const char *name = names == SHN_UNDEF ? "" : elf_strptr(file->elf, names, own->sh_name);
        if (!name)
            return damaged(error);
        section.name = arena_text(&file->texts, name);
        vec_push(&file->sections, section);
    }
    return true;
}

static void address_index_sections(struct elf_file *file)
{
    for (size_t i = 0; i < file->sections.count; i++) {
        const GElf_Shdr *header = &file->sections.items[i].header;
        if (header->sh_type == SHT_NOTE)
            read_notes(file, elf_getdata(file->sections.items[i].handle, NULL));
        if (header->sh_type == SHT_SYMTAB)
            file->facts.has_all_names = true;
        if ((header->sh_flags & SHF_EXECINSTR) && (header->sh_flags & SHF_ALLOC) &&
            file->facts.type != ET_REL) {
            vec_push(&file->code, (struct span){header->sh_addr, header->sh_addr + header->sh_size, 0});
            file->facts.has_code |= header->sh_type != SHT_NOBITS;
        }
    }
}

/* Where the section headers have been removed, the segments say the same. */
static void address_index_segment(struct elf_file *file, const GElf_Phdr *header)
{
    if (header->p_type == PT_NOTE && header->p_filesz > 0 && holds(file, header->p_offset, header->p_filesz))
        read_notes(file, elf_getdata_rawchunk(file->elf, (int64_t)header->p_offset, header->p_filesz,
                                              header->p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR));
    if (header->p_type == PT_LOAD && (header->p_flags & PF_X)) {
        vec_push(&file->code, (struct span){header->p_vaddr, header->p_vaddr + header->p_filesz, 0});
        file->facts.has_code = true;
    }
}

static bool read_segments(struct elf_file *file, const GElf_Ehdr *header, struct error *error)
{
    size_t count = 0;
    if (!holds(file, header->e_phoff, (uint64_t)header->e_phentsize * header->e_phnum))
        return cut_short(error);
    if (elf_getphdrnum(file->elf, &count) != 0 || count > MOST_SEGMENTS)
        return damaged(error);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr own;
        if (!gelf_getphdr(file->elf, (int)i, &own))
            return damaged(error);
        /* A separate debug file keeps the segments of its program, but not their bytes. */
        if ((own.p_type == PT_LOAD || own.p_type == PT_NOTE) &&
            (file->facts.has_code || !file->sections.count)) {
            total += own.p_filesz;
            if (!holds(file, own.p_offset, own.p_filesz) || total / 4 > file->size)
                return cut_short(error);
        }
        if (file->sections.count == 0)
            address_index_segment(file, &own);
        if (own.p_type == PT_LOAD)
            vec_push(&file->segments, (struct binary_segment){own.p_vaddr, own.p_offset, own.p_filesz,
                                                              own.p_memsz, (own.p_flags & PF_X) != 0});
    }
    file->facts.segments = file->segments.items;
    file->facts.segment_count = file->segments.count;
    file->segment_bytes = memory_zeroed(file->segments.count, sizeof *file->segment_bytes);
    return true;
}

static void read_debug_link(struct elf_file *file)
{
    const struct cursor link = elf_section_bytes(file, elf_file_section(file, ".gnu_debuglink"));
    if (link.left == 0)
        return;
    const size_t length = strnlen((const char *)link.bytes, link.left);
    const size_t crc_at = (length + 4) / 4 * 4;
    if (crc_at + 4 > link.left)
        return;
    file->facts.debug_link = arena_copy(&file->texts, link.bytes, length);
    file->facts.debug_link_crc = (uint32_t)cursor_number_at(link, crc_at, 4);
}

static bool read_headers(struct elf_file *file, struct error *error)
{
    struct stat status;
    char magic[SELFMAG];
    if (fstat(file->descriptor, &status) != 0 || pread(file->descriptor, magic, SELFMAG, 0) != SELFMAG ||
        memcmp(magic, ELFMAG, SELFMAG) != 0)
        return error_set(error, "it is not an ELF file");
    file->size = (uint64_t)status.st_size;
    if (file->size < sizeof(Elf64_Ehdr))
        return cut_short(error);
    /* Not mapped: overwriting a mapped file while it is open would kill the process. */
    file->elf = elf_version(EV_CURRENT) == EV_NONE ? NULL : elf_begin(file->descriptor, ELF_C_READ, NULL);
    GElf_Ehdr header;
    if (!file->elf || !gelf_getehdr(file->elf, &header))
        return damaged(error);
    file->is_big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    file->facts.machine = header.e_machine;
    file->facts.machine_name = machine_name(&header);
    file->facts.type = header.e_type;
    if (!read_sections(file, &header, error))
        return false;
    address_index_sections(file);
    if (!read_segments(file, &header, error))
        return false;
    spans_flatten(&file->code);
    read_debug_link(file);
    return true;
}

struct elf_file *elf_file_open(const char *path, struct error *error)
{
    const int descriptor = open_regular_file(path, error);
    if (descriptor < 0)
        return NULL;
    struct elf_file *file = memory_zeroed(1, sizeof *file);
    file->descriptor = descriptor;
    file->facts = (struct binary_facts){
        .path = arena_text(&file->texts, path), .build_id = "", .go_build_id = "", .debug_link = ""};
    if (read_headers(file, error))
        return file;
    elf_file_free(file);
    return NULL;
}

const struct elf_section *elf_file_section(const struct elf_file *file, const char *name)
{
    for (size_t i = 0; i < file->sections.count; i++) {
        const struct elf_section *section = &file->sections.items[i];
        if (section->header.sh_type != SHT_NOBITS && text_equal(section->name, name))
            return section;
    }
    return NULL;
}

const struct elf_section *elf_file_debug_section(const struct elf_file *file, const char *name)
{
    char full[32];
    (void)snprintf(full, sizeof full, ".debug_%s", name);
    const struct elf_section *plain = elf_file_section(file, full);
    (void)snprintf(full, sizeof full, ".zdebug_%s", name);
    return plain ? plain : elf_file_section(file, full);
}

struct cursor elf_section_bytes(const struct elf_file *file, const struct elf_section *section)
{
    const Elf_Data *data = section ? elf_getdata(section->handle, NULL) : NULL;
    if (!data || !data->d_buf)
        return (struct cursor){0};
    return (struct cursor){data->d_buf, data->d_size, file->is_big_endian};
}

static uint8_t *read_segment(const struct elf_file *file, const struct binary_segment *segment)
{
    uint8_t *bytes = memory_resize(NULL, segment->file_size, 1);
    for (uint64_t done = 0; done < segment->file_size;) {
        const ssize_t count =
            pread(file->descriptor, bytes + done, segment->file_size - done, (off_t)(segment->offset + done));
        if (count <= 0) {
            free(bytes);
            return NULL;
        }
        done += (uint64_t)count;
    }
    return bytes;
}

struct cursor elf_file_bytes_at(const struct elf_file *file, uint64_t address)
{
    for (size_t i = 0; file->facts.has_code && i < file->segments.count; i++) {
        const struct binary_segment *segment = &file->segments.items[i];
        const uint64_t offset = address - segment->address;
        if (address < segment->address || offset >= segment->file_size ||
            !holds(file, segment->offset, segment->file_size))
            continue;
        if (!file->segment_bytes[i])
            file->segment_bytes[i] = read_segment(file, segment);
        if (file->segment_bytes[i])
            return (struct cursor){file->segment_bytes[i] + offset, segment->file_size - offset,
                                   file->is_big_endian};
    }
    return (struct cursor){0};
}

void elf_file_free(struct elf_file *file)
{
    if (!file)
        return;
    for (size_t i = 0; file->segment_bytes && i < file->segments.count; i++)
        free(file->segment_bytes[i]);
    free(file->segment_bytes);
    elf_end(file->elf);
    close(file->descriptor);
    vec_free(&file->sections);
    vec_free(&file->segments);
    vec_free(&file->code);
    arena_free(&file->texts);
    free(file);
}
