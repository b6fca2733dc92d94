/* libdw splits the section into entries, but leaves their addresses encoded as the LSB describes. */
#include "eh_frame.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "ptui/base/idmap.h"

enum { FORMAT_BITS = 0x0f };

struct reader {
    const struct elf_file *file;
    const uint8_t *bytes;
    uint64_t address; /* of those bytes */
    size_t word;
    struct idmap encodings; /* of addresses, by the offset of the common entry that states one */
};

static struct cursor bytes_between(const struct reader *reader, const uint8_t *start, const uint8_t *end)
{
    return (struct cursor){start, (size_t)(end - start), reader->file->is_big_endian};
}

static bool read_number(const struct reader *reader, struct cursor *cursor, unsigned encoding,
                        uint64_t *value)
{
    const unsigned format = encoding & FORMAT_BITS & ~(unsigned)DW_EH_PE_signed;
    const bool is_signed = encoding & DW_EH_PE_signed;
    if (format > DW_EH_PE_udata8)
        return false;
    if (format == DW_EH_PE_uleb128) {
        *value = cursor_varint(cursor, is_signed);
        return !cursor->overran;
    }
    const size_t size = format == DW_EH_PE_absptr ? reader->word : (size_t)1 << (format - 1);
    const uint64_t sign = is_signed && size ? UINT64_C(1) << (8 * size - 1) : 0;
    *value = (cursor_number(cursor, size) ^ sign) - sign;
    return !cursor->overran;
}

/* Returns how the entries that refer to `common` encode their addresses, or NONE. */
static uint32_t encoding_of(const struct reader *reader, const Dwarf_CIE *common)
{
    if (*common->augmentation != 'z')
        return *common->augmentation ? NONE : DW_EH_PE_absptr;
    struct cursor data = {common->augmentation_data, common->augmentation_data_size,
                          reader->file->is_big_endian};
    for (const char *letter = common->augmentation + 1; *letter; letter++) {
        if (strchr("SBG", *letter)) /* these have no data */
            continue;
        const uint8_t encoding = cursor_byte(&data);
        uint64_t personality;
        if (data.overran || !strchr("RPL", *letter) ||
            (*letter == 'P' && !read_number(reader, &data, encoding, &personality)))
            return NONE;
        if (*letter == 'R')
            return encoding;
    }
    return DW_EH_PE_absptr;
}

static bool read_extent(const struct reader *reader, const Dwarf_FDE *entry, struct binary_symbol *function)
{
    const uint32_t encoding = idmap_get(&reader->encodings, entry->CIE_pointer);
    const uint32_t base = encoding & ~(uint32_t)FORMAT_BITS;
    struct cursor cursor = bytes_between(reader, entry->start, entry->end);
    if ((base != DW_EH_PE_absptr && base != DW_EH_PE_pcrel) ||
        !read_number(reader, &cursor, encoding, &function->start) ||
        !read_number(reader, &cursor, encoding, &function->size))
        return false;
    if (base == DW_EH_PE_pcrel)
        function->start += reader->address + (uint64_t)(entry->start - reader->bytes);
    if (reader->word < sizeof(uint64_t))
        function->start &= UINT32_MAX;
    const uint64_t end = function->start + function->size;
    return end > function->start && elf_file_is_code(reader->file, function->start) &&
           elf_file_is_code(reader->file, end - 1);
}

void eh_functions_read(struct eh_functions *functions, const struct elf_file *file)
{
    const struct elf_section *section = elf_file_section(file, ".eh_frame");
    Elf_Data *data = section ? elf_rawdata(section->handle, NULL) : NULL;
    const unsigned char *identity = (const unsigned char *)elf_getident(file->elf, NULL);
    if (!data || !data->d_buf || !identity)
        return;
    struct reader reader = {file, data->d_buf, section->header.sh_addr,
                            identity[EI_CLASS] == ELFCLASS32 ? sizeof(uint32_t) : sizeof(uint64_t)};
    Dwarf_CFI_Entry entry;
    for (Dwarf_Off at = 0, next = 0;
         dwarf_next_cfi(identity, data, true, at, &next, &entry) == 0 && next > at; at = next) {
        struct binary_symbol function = {0};
        if (dwarf_cfi_cie_p(&entry)) {
            const uint32_t encoding = encoding_of(&reader, &entry.cie);
            if (encoding != NONE)
                idmap_set(&reader.encodings, at, encoding);
        } else if (read_extent(&reader, &entry.fde, &function)) {
            vec_push(&functions->extents, (struct span){function.start, function.start + function.size,
                                                        (uint32_t)functions->all.count});
            vec_push(&functions->all, function);
        }
    }
    spans_flatten(&functions->extents);
    idmap_free(&reader.encodings);
}

const struct binary_symbol *eh_functions_at(const struct eh_functions *functions, uint64_t address)
{
    const uint32_t found = spans_find(&functions->extents, address);
    return found == NONE ? NULL : &functions->all.items[found];
}

void eh_functions_free(struct eh_functions *functions)
{
    vec_free(&functions->all);
    vec_free(&functions->extents);
}
