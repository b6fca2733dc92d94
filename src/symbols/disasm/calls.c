#include "calls.h"

#include <elf.h>
#include <string.h>

#include "x86_length.h"

enum { X86_CALL = 0xe8, X86_GROUP_5 = 0xff, X86_GROUP_5_CALL = 2, X86_LONGEST_CALL = 7 };

bool address_is_in_code(const struct binary_facts *facts, uint64_t address)
{
    for (size_t i = 0; i < facts->segment_count; i++)
        if (facts->segments[i].is_executable &&
            address - facts->segments[i].address <= facts->segments[i].memory_size)
            return true;
    return false;
}

static uint32_t little_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Whether the `size` bytes, two at least, are exactly a `call *operand`. */
static bool is_indirect_call(const uint8_t *code, size_t size)
{
    const uint8_t operand[] = {code[1], size > 2 ? code[2] : 0};
    return code[0] == X86_GROUP_5 && (code[1] >> 3 & 7) == X86_GROUP_5_CALL &&
           1 + x86_operand_length(operand) == size;
}

bool follows_direct_call(const struct binary *binary, uint64_t address, uint64_t *target)
{
    const bool is_x86 = binary_facts(binary)->machine == EM_X86_64;
    const size_t size = is_x86 ? 5 : 4;
    const uint8_t *code = binary_code_at(binary, address - size, size);
    if (!code || (is_x86 ? code[0] != X86_CALL : (code[3] & 0xfc) != 0x94))
        return false;
    /* AArch64's bl counts words, in 26 bits with a sign. */
    *target = is_x86 ? address + (uint64_t)(int64_t)(int32_t)little_word(code + 1)
                     : address - size + (uint64_t)(int64_t)((int32_t)(little_word(code) << 6) / 16);
    return address_is_in_code(binary_facts(binary), *target);
}

static bool follows_x86_call(const struct binary *binary, uint64_t address)
{
    uint64_t target = 0;
    if (follows_direct_call(binary, address, &target))
        return true;
    for (size_t size = 2; size <= X86_LONGEST_CALL; size++) {
        const uint8_t *code = binary_code_at(binary, address - size, size);
        if (code && is_indirect_call(code, size))
            return true;
    }
    return false;
}

bool follows_call(const struct binary *binary, uint64_t address)
{
    if (binary_facts(binary)->machine == EM_X86_64)
        return follows_x86_call(binary, address);
    const uint8_t *code = binary_code_at(binary, (address - 1) & ~UINT64_C(3), 4);
    const uint32_t word = code ? little_word(code) : 0;
    return (word & 0xfc000000) == 0x94000000     /* bl */
           || (word & 0xfefff000) == 0xd63f0000; /* blr, with or without pointer authentication */
}

bool ends_signal(const struct binary *binary, uint64_t address)
{
    static const uint8_t x86[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05}; /* mov $15, %rax; syscall */
    static const uint8_t arm[] = {0x68, 0x11, 0x80, 0xd2, 0x01, 0, 0, 0xd4};    /* mov x8, #139; svc #0 */
    const bool is_arm = binary_facts(binary)->machine == EM_AARCH64;
    const size_t size = is_arm ? sizeof arm : sizeof x86;
    const uint8_t *code = binary_code_at(binary, address, size);
    return code && memcmp(code, is_arm ? arm : x86, size) == 0;
}
