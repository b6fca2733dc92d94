/* A stub is named after the slot that it jumps through. Linkers order and size stubs differently,
 * so counting them off against the relocations would give wrong names. */
#include "elf_relocations.h"
#include "elf_symbols.h"
#include "ptui/base/buffer.h"

struct stub {
    uint64_t slot, size; /* no size where the code is not a stub */
};

static bool skip_bytes(struct cursor *code, const char *bytes)
{
    const size_t size = strlen(bytes);
    if (code->left < size || memcmp(code->bytes, bytes, size) != 0)
        return false;
    *code = cursor_after(*code, size);
    return true;
}

static struct stub decode_x86_64(struct cursor code, uint64_t address)
{
    const size_t before = code.left;
    skip_bytes(&code, "\xf3\x0f\x1e\xfa"); /* endbr64 */
    if (skip_bytes(&code, "\x41\xbb"))     /* mov $index, %r11d */
        code = cursor_after(code, 4);
    skip_bytes(&code, "\xf2");          /* bnd */
    if (!skip_bytes(&code, "\xff\x25")) /* jmp *distance(%rip) */
        return (struct stub){0};
    const int32_t distance = (int32_t)cursor_number(&code, 4);
    const uint64_t slot = address + (before - code.left) + (uint64_t)distance;
    const bool is_padded = skip_bytes(&code, "\x66\x90") || skip_bytes(&code, "\x90");
    return (struct stub){slot, is_padded && before - code.left == 8 ? 8 : 16};
}

static struct stub decode_aarch64(struct cursor code, uint64_t address)
{
    const size_t before = code.left;
    code.is_big_endian = false;
    skip_bytes(&code, "\x5f\x24\x03\xd5"); /* bti c */
    const uint64_t page = (address + (before - code.left)) & ~(uint64_t)0xfff;
    const uint64_t adrp = cursor_number(&code, 4);
    const uint64_t load = cursor_number(&code, 4);
    if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211) /* adrp x16; ldr x17, [x16] */
        return (struct stub){0};
    const uint64_t sign = 1U << 20;
    const uint64_t pages = (((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3)) ^ sign) - sign;
    for (int i = 0; i < 3; i++)
        if (cursor_number(&code, 4) == 0xd61f0220) /* br x17 */
            return (struct stub){page + (pages << 12) + (load >> 10 & 0xfff) * 8, before - code.left};
    return (struct stub){0};
}

static const char *target_of(const elf_relocations *relocations, const struct elf_symbols *symbols,
                             uint64_t slot)
{
    const struct elf_relocation *relocation = elf_relocation_at(relocations, slot);
    if (!relocation)
        return NULL;
    return *relocation->symbol ? relocation->symbol : elf_symbols_ifunc(symbols, relocation->addend);
}

plt_stubs plt_find_stubs(struct elf_file *file, const struct elf_symbols *symbols)
{
    static const char *const sections[] = {".plt", ".plt.sec", ".plt.got", ".plt.bnd", ".iplt"};
    plt_stubs stubs = {0};
    const bool is_x86 = file->facts.machine == EM_X86_64;
    if (!is_x86 && file->facts.machine != EM_AARCH64)
        return stubs;
    elf_relocations relocations = elf_file_relocations(file);
    struct buffer name = {0};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        const struct elf_section *section = elf_file_section(file, sections[i]);
        for (struct cursor code = elf_section_bytes(file, section); section && code.left > 0;) {
            const uint64_t address = section->header.sh_addr + section->header.sh_size - code.left;
            const struct stub stub = is_x86 ? decode_x86_64(code, address) : decode_aarch64(code, address);
            const char *target =
                stub.size && stub.size <= code.left ? target_of(&relocations, symbols, stub.slot) : NULL;
            if (target) {
                buffer_cut(&name, 0);
                buffer_format(&name, "%s@plt", target);
                vec_push(&stubs, (struct binary_symbol){arena_text(&file->texts, buffer_text(&name)), address,
                                                        stub.size});
            }
            const uint64_t alignment = is_x86 ? 8 : 4;
            code = cursor_after(code, target ? stub.size : alignment);
        }
    }
    buffer_free(&name);
    vec_free(&relocations);
    return stubs;
}
