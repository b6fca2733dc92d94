/* The unwinder on stacks that are built here. The layouts of their frames are those of the assembly below. */
#include <elf.h>

#include "ptui/symbols/unwind/unwind.h"
#include "support/shell.h"

enum { BIAS = 0x10000000, JIT = 0x70000000, CODE_SIZE = 0x1000000, STACK = 0x7ff00000, WORDS = 128 };
enum { X86_FP = 6, X86_SP = 7, ARM_FP = 29, ARM_LINK = 30, ARM_SP = 31 };

#define FUNCTION(name, body) \
    ".globl " name "\n.type " name ",%function\n" name ":\n" body ".size " name ",.-" name "\n"
#define DESCRIBED(name, body) FUNCTION(name, ".cfi_startproc\n" body ".cfi_endproc\n")

static const char arm_source[] = DESCRIBED("_start", ".cfi_undefined x30\n bl signs\n in_start: nop\n")
    DESCRIBED("signs",
              "hint #25\n .cfi_negate_ra_state\n stp x29, x30, [sp, #-48]!\n .cfi_def_cfa_offset 48\n"
              ".cfi_offset x29, -48\n .cfi_offset x30, -40\n mov x29, sp\n bl plain\n in_signs: blr x1\n"
              "after_jit: nop\n") DESCRIBED("plain", "str x30, [sp, #-16]!\n .cfi_def_cfa_offset 16\n "
                                                     ".cfi_offset x30, -16\n bl leaf\n in_plain: nop\n")
        DESCRIBED("leaf", "nop\n in_leaf: ret\n") "nop\n" FUNCTION("restorer", "mov x8, #139\n svc #0\n");

static const char x86_source[] =
    DESCRIBED("_start", ".cfi_undefined rip\n call framed\n in_start: nop\n") DESCRIBED(
        "framed",
        "push %rbp\n .cfi_def_cfa_offset 16\n .cfi_offset rbp, -16\n mov %rsp, %rbp\n"
        ".cfi_def_cfa_register rbp\n call *%rax\n after_jit: call leaf\n in_framed: nop\n no_call: nop\n")
        DESCRIBED(
            "leaf",
            "push %rbp\n .cfi_def_cfa_offset 16\n .cfi_offset rbp, -16\n pop %rbp\n .cfi_def_cfa_offset 8\n"
            "popped: ret\n")
            DESCRIBED("endless", ".cfi_escape 0x0f, 3, 0x2f, 0xfd, 0xff\n nop\n") /* DW_OP_skip to itself */
    DESCRIBED("circle", ".cfi_signal_frame\n .cfi_def_cfa_offset 0\n .cfi_offset rip, 0\n nop\n");

struct rig {
    struct binary *binary;
    struct unwinder *unwinder;
    struct unwind_thread thread;
    uint64_t stack[WORDS];
    address_vec found;
};

static bool look_up(void *context, uint64_t address, struct unwind_code *code)
{
    if (address - BIAS < CODE_SIZE)
        *code = (struct unwind_code){context, BIAS};
    return address - BIAS < CODE_SIZE || address - JIT < CODE_SIZE;
}

static void open_rig(struct rig *rig, const char *path)
{
    struct error error;
    *rig = (struct rig){binary_open(path, &error), unwinder_create()};
    require(rig->binary);
    rig->thread =
        (struct unwind_thread){binary_facts(rig->binary)->machine, .known = UINT32_MAX,
                               .stack = (const uint8_t *)rig->stack, .stack_size = sizeof rig->stack};
    rig->thread.registers[rig->thread.machine == EM_X86_64 ? X86_SP : ARM_SP] = STACK;
}

static void assemble(struct rig *rig, const char *machine, const char *source)
{
    need_program("clang");
    need_program("ld.lld");
    write_text("code.s", source);
    output_of("clang --target=%s-linux-gnu -nostdlib -static -fuse-ld=lld -o code code.s", machine);
    open_rig(rig, "code");
}

static void close_rig(struct rig *rig)
{
    unwinder_free(rig->unwinder);
    binary_free(rig->binary);
    vec_free(&rig->found);
}

static uint64_t at(const struct rig *rig, const char *label)
{
    struct binary_symbol symbol;
    require(binary_symbol_named(rig->binary, label, &symbol));
    return symbol.start + BIAS;
}

static enum unwind_end walk(struct rig *rig, uint64_t pc)
{
    rig->thread.pc = pc;
    rig->found.count = 0;
    return unwinder_walk(rig->unwinder, &rig->thread, look_up, rig->binary, &rig->found);
}

#define assert_found(rig, ...)                                          \
    do {                                                                \
        const uint64_t wanted[] = {__VA_ARGS__};                        \
        assert_int_equal((rig)->found.count, COUNT_OF(wanted));         \
        assert_memory_equal((rig)->found.items, wanted, sizeof wanted); \
    } while (0)

TEST(aarch64_uses_the_link_register_and_strips_signatures)
{
    struct rig rig;
    assemble(&rig, "aarch64", arm_source);
    rig.thread.registers[ARM_LINK] = at(&rig, "in_plain");
    rig.stack[0] = at(&rig, "in_signs");
    rig.stack[3] = at(&rig, "in_start") | UINT64_C(0x5a) << 48;
    assert_int_equal(walk(&rig, at(&rig, "in_leaf")), UNWIND_WHOLE);
    assert_found(&rig, at(&rig, "in_leaf"), at(&rig, "in_plain") - 1, at(&rig, "in_signs") - 1,
                 at(&rig, "in_start") - 1);
    rig.thread.stack_size = 3 * sizeof *rig.stack;
    assert_int_equal(walk(&rig, at(&rig, "in_leaf")), UNWIND_STACK_RAN_OUT);
    assert_int_equal(rig.found.count, 3);
    close_rig(&rig);
}

TEST(aarch64_passes_through_a_signal_frame)
{
    enum { SAVED = 39, RESUMED = 100 }; /* after siginfo, the head of ucontext, and the fault's address */
    struct rig rig;
    assemble(&rig, "aarch64", arm_source);
    rig.thread.registers[ARM_LINK] = at(&rig, "restorer");
    rig.stack[SAVED + ARM_LINK] = at(&rig, "in_signs");
    rig.stack[SAVED + ARM_SP] = STACK + 8 * RESUMED;
    rig.stack[SAVED + ARM_SP + 1] = at(&rig, "plain");
    rig.stack[RESUMED + 1] = at(&rig, "in_start");
    assert_int_equal(walk(&rig, at(&rig, "in_leaf")), UNWIND_WHOLE);
    assert_found(&rig, at(&rig, "in_leaf"), at(&rig, "restorer"), at(&rig, "plain"), at(&rig, "in_signs") - 1,
                 at(&rig, "in_start") - 1);
    close_rig(&rig);
}

TEST(frame_pointers_lead_out_of_generated_code)
{
    for (int is_arm = 0; is_arm < 2; is_arm++) {
        struct rig rig;
        assemble(&rig, is_arm ? "aarch64" : "x86_64", is_arm ? arm_source : x86_source);
        rig.thread.registers[is_arm ? ARM_FP : X86_FP] = STACK + 8 * 2;
        rig.stack[2] = STACK + 8 * 8, rig.stack[3] = JIT + 50;
        rig.stack[8] = STACK + 8 * 20, rig.stack[9] = at(&rig, "after_jit");
        rig.stack[21] = at(&rig, "in_start");
        assert_int_equal(walk(&rig, JIT), UNWIND_WHOLE);
        assert_found(&rig, JIT, JIT + 49, at(&rig, "after_jit") - 1, at(&rig, "in_start") - 1);
        /* Had that code left the register alone, following it would make _start its caller. */
        rig.thread.registers[is_arm ? ARM_FP : X86_FP] = STACK + 8 * 20;
        assert_int_equal(walk(&rig, JIT), UNWIND_NO_BINARY);
        assert_found(&rig, JIT);
        close_rig(&rig);
    }
}

TEST(a_frame_pointer_must_lead_to_a_call)
{
    struct rig rig;
    assemble(&rig, "x86_64", x86_source);
    rig.thread.registers[X86_FP] = STACK;
    rig.stack[1] = at(&rig, "no_call");
    assert_int_equal(walk(&rig, JIT), UNWIND_NO_BINARY);
    assert_found(&rig, JIT);
    close_rig(&rig);
}

TEST(a_popped_register_keeps_its_value)
{
    struct rig rig;
    assemble(&rig, "x86_64", x86_source);
    rig.thread.registers[X86_FP] = STACK + 8 * 4;
    rig.stack[0] = at(&rig, "in_framed");
    rig.stack[5] = at(&rig, "in_start");
    assert_int_equal(walk(&rig, at(&rig, "popped")), UNWIND_WHOLE);
    assert_found(&rig, at(&rig, "popped"), at(&rig, "in_framed") - 1, at(&rig, "in_start") - 1);
    close_rig(&rig);
}

TEST(rules_that_loop_come_to_an_end)
{
    struct rig rig;
    assemble(&rig, "x86_64", x86_source);
    assert_int_equal(walk(&rig, at(&rig, "endless")), UNWIND_NO_RULE);
    rig.stack[0] = at(&rig, "circle");
    assert_int_equal(walk(&rig, at(&rig, "circle")), UNWIND_NO_RULE);
    close_rig(&rig);
}

TEST(each_instruction_of_a_plt_finds_its_caller)
{
    enum { ENTRY_SIZE = 16, AFTER_JUMP = 6, AFTER_PUSH = 11 };
    need_program("gcc");
    write_text("plt.c", "int other(void); int call(void) { return other() + 1; }\n");
    if (shell("gcc -dumpmachine | grep -q x86_64").status != 0)
        skip();
    output_of("gcc -O2 -shared -fPIC -fcf-protection=none -Wl,-z,lazy -o plt.so plt.c");
    const uint64_t entry =
        BIAS + ENTRY_SIZE +
        strtoull(output_of("objdump -h plt.so | awk '$2 == \".plt\" { print $4 }'"), NULL, 16);
    struct rig rig;
    open_rig(&rig, "plt.so");
    rig.stack[0] = JIT + 1, rig.stack[1] = JIT + 2;
    walk(&rig, entry + AFTER_JUMP);
    assert_found(&rig, entry + AFTER_JUMP, JIT);
    walk(&rig, entry + AFTER_PUSH);
    assert_found(&rig, entry + AFTER_PUSH, JIT + 1);
    close_rig(&rig);
}

/* Code and stack addresses are mixed in, or every walk would end at once. */
static uint64_t garbage(uint64_t *seed, const struct binary_segment *code)
{
    switch (random_below(seed, 4)) {
    case 0:
        return STACK + 8 * (uint64_t)random_below(seed, WORDS + 4) - 16;
    case 1:
        return (uint64_t)random_below(seed, 3) - 1;
    default:
        return BIAS + code->address + random_below(seed, (uint32_t)code->memory_size);
    }
}

TEST(garbage_ends)
{
    static const char *const builds[] = {
        "gcc -O2 -static -pthread -o any \"$PTUI_SOURCE\"/tests/programs/unwound*.c",
        "GOARCH=arm64 go build -o any \"$PTUI_SOURCE\"/tests/programs/hashing.go",
        "GOARCH=amd64 go build -o any \"$PTUI_SOURCE\"/tests/programs/hashing.go",
        "clang --target=aarch64-linux-gnu -nostdlib -static -fuse-ld=lld -o any code.s"};
    need_program("go");
    need_program("clang");
    need_program("ld.lld");
    write_text("code.s", arm_source);
    uint64_t seed = 6;
    for (size_t build = 0; build < COUNT_OF(builds); build++) {
        struct rig rig;
        output_of("%s", builds[build]);
        open_rig(&rig, "any");
        const struct binary_segment *code = binary_facts(rig.binary)->segments;
        while (!code->is_executable)
            code++;
        size_t deepest = 0;
        for (int round = 0; round < 20000; round++) {
            for (size_t i = 0; i < WORDS; i++)
                rig.stack[i] = garbage(&seed, code);
            for (size_t i = 0; i < UNWIND_REGISTER_COUNT; i++)
                rig.thread.registers[i] = garbage(&seed, code);
            if (round % 8)
                rig.thread.registers[X86_SP] = rig.thread.registers[ARM_SP] = STACK;
            walk(&rig, garbage(&seed, code));
            deepest = rig.found.count > deepest ? rig.found.count : deepest;
        }
        require(deepest >= 3 && deepest <= WORDS + 3);
        close_rig(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aarch64_uses_the_link_register_and_strips_signatures),
        cmocka_unit_test(aarch64_passes_through_a_signal_frame),
        cmocka_unit_test(frame_pointers_lead_out_of_generated_code),
        cmocka_unit_test(a_frame_pointer_must_lead_to_a_call),
        cmocka_unit_test(a_popped_register_keeps_its_value),
        cmocka_unit_test(rules_that_loop_come_to_an_end),
        cmocka_unit_test(each_instruction_of_a_plt_finds_its_caller),
        cmocka_unit_test(garbage_ends),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
