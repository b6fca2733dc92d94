#include <elf.h>

#include "exercise.h"
#include "ptui/base/hash.h"
#include "ptui/symbols/disasm/disassembler.h"
#include "ptui/symbols/unwind/unwind.h"

enum { ADDRESSES = 12, CODE_SIZE = 64, NEAR = 2048 };

static bool find_code(void *context, uint64_t address, struct unwind_code *code)
{
    *code = (struct unwind_code){.binary = context};
    return address != 0;
}

static void unwind_from(struct unwinder *unwinder, struct binary *binary, uint64_t address,
                        struct input input)
{
    const uint16_t machine = binary_facts(binary)->machine;
    struct unwind_thread thread = {machine, address, .known = UINT32_MAX, .stack = input.bytes,
                                   .stack_size = input.size};
    for (size_t i = 0; i < UNWIND_REGISTER_COUNT; i++)
        thread.registers[i] = 0x7000 + 16 * (i % 7);
    address_vec callers = {0};
    if (machine == EM_X86_64 || machine == EM_AARCH64)
        unwinder_walk(unwinder, &thread, find_code, binary, &callers);
    vec_free(&callers);
}

void exercise_binary(struct input input)
{
    struct error error;
    struct binary *binary = binary_open(input.path, &error);
    if (!binary)
        return;
    const struct binary_facts *facts = binary_facts(binary);
    struct disassembler *disassembler = disassembler_open(binary, false, &error);
    struct unwinder *unwinder = unwinder_create();
    struct intern strings = {0};
    binary_frames frames = {0};
    for (size_t i = 0; i < facts->segment_count && i < 8; i++) {
        const struct binary_segment segment = facts->segments[i];
        for (size_t count = 0; segment.is_executable && segment.memory_size && count < ADDRESSES; count++) {
            input.dice = hash_number(input.dice + 1);
            const uint64_t address =
                segment.address + input.dice % segment.memory_size % (count % 2 ? NEAR : UINT64_MAX);
            binary_frames_at(binary, address, true, &frames);
            unwind_from(unwinder, binary, address, input);
            machine_code code =
                disassembler ? disassemble(disassembler, (struct code_range){address, CODE_SIZE}, &strings)
                             : (machine_code){0};
            vec_free(&code);
        }
    }
    vec_free(&frames);
    intern_free(&strings);
    unwinder_free(unwinder);
    if (disassembler)
        disassembler_close(disassembler);
    binary_free(binary);
}
