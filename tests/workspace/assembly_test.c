/* Assembly. Profiles are written here, with addresses that LLVM's disassembler gives. */
#include <inttypes.h>

#include "ptui/base/text.h"
#include "ptui/formats/pprof/pprof.h"
#include "ptui/profile/builder.h"
#include "ptui/symbols/object/binary.h"
#include "support/driver.h"

#define DUMP "llvm-objdump -d --no-show-raw-insn --disassemble-symbols=%s %s"
#define ADDRESSES " | sed -n 's/^ *\\([0-9a-f]*\\):.*/0x\\1/p'"
#define COSTS \
    " | jq -r '.functions[].instructions[] | select(.cum != 0) | \"\\(.address) \\(.flat) \\(.cum)\"'"

enum { PAGE = 0x1000, MOST_DEPTH = 6 };

static const uint64_t biases[] = {0x55000000, 0x7f000000};

struct stack {
    int64_t value;
    uint64_t addresses[MOST_DEPTH]; /* the file's, leaf first */
    uint32_t mapping;
};

#define record(path, binary, ...)                                    \
    write_profile(path, binary, (const struct stack[]){__VA_ARGS__}, \
                  sizeof((const struct stack[]){__VA_ARGS__}) / sizeof(struct stack))

static void map_twice(struct profile *profile, const char *path)
{
    struct error error;
    struct binary *binary = binary_open(path, &error);
    require(binary);
    const struct binary_facts *facts = binary_facts(binary);
    const struct binary_segment *code = facts->segments;
    while (!code->is_executable)
        code++;
    for (size_t i = 0; i < COUNT_OF(biases); i++)
        profile_add_mapping(
            profile, (struct mapping){biases[i] + code->address / PAGE * PAGE,
                                      biases[i] + (code->address + code->file_size + PAGE - 1) / PAGE * PAGE,
                                      code->offset / PAGE * PAGE, profile_intern(profile, path),
                                      profile_intern(profile, facts->build_id)});
    binary_free(binary);
}

static void write_profile(const char *path, const char *binary, const struct stack *stacks, size_t count)
{
    struct profile *profile = profile_create(path);
    profile_add_metric(profile, "cpu", "milliseconds");
    struct builder builder = {profile};
    map_twice(profile, binary);
    for (const struct stack *stack = stacks; stack < stacks + count; stack++) {
        require(stack->mapping < COUNT_OF(biases));
        for (const uint64_t *address = stack->addresses; *address; address++)
            vec_push(&builder.stack, builder_address(&builder, stack->mapping,
                                                     *address + biases[stack->mapping], PROVISIONAL_NONE));
        builder_add_sample(&builder,
                           &(struct builder_sample){builder_take_stack(&builder), &stack->value, 1});
    }
    builder_free(&builder);
    struct error error;
    FILE *out = fopen(path, "wb");
    require(out && profile_finish(profile, &error));
    pprof_write(profile, out);
    fclose(out);
    profile_free(profile);
}

/* Returns the address of the symbol's first instruction that matches. */
static uint64_t find_in(const char *binary, const char *symbol, const char *pattern)
{
    const uint64_t address = strtoull(
        output_of(DUMP " | grep -E '^ +[0-9a-f]+:.*%s'" ADDRESSES, symbol, binary, pattern), NULL, 0);
    require(address);
    return address;
}

static uint64_t find(const char *symbol, const char *pattern)
{
    return find_in("./app", symbol, pattern);
}

static void need_tools(void)
{
    need_program("clang");
    need_program("ld.lld");
    need_program("llvm-objdump");
    need_program("jq");
}

static void build_app(void)
{
    need_tools();
    need_program("g++");
    if (!text_starts(output_of("uname -m"), "x86_64"))
        skip();
    output_of("test -f app || { cp \"$PTUI_SOURCE/tests/programs/assembly.cc\" . && g++ -O2 -g -fPIE -pie "
              "-Wl,--build-id assembly.cc -o app; }");
}

static void assemble(const char *target, const char *body)
{
    need_tools();
    struct buffer text = {0};
    buffer_format(&text,
                  ".text\n.globl work\n.type work,%%function\nwork:\n%s\n.size work,.-work\n"
                  ".type helper,%%function\nhelper: ret\n.size helper,.-helper\n",
                  body);
    write_text("work.s", text.bytes);
    buffer_free(&text);
    output_of("clang --target=%s -fuse-ld=lld -nostdlib -shared -Wl,--build-id work.s -o work.so", target);
}

static void assert_boundaries(const char *binary, const char *symbol)
{
    char *expected = memory_copy_text(output_of(DUMP ADDRESSES, symbol, binary));
    assert_string_equal(
        output_of("ptui --disasm='^%s$' --json p.pb.gz | jq -r '.functions[0].instructions[].address'",
                  symbol),
        expected);
    free(expected);
}

PRINTF_LIKE(2, 3) static void assert_costs(const char *arguments, const char *format, ...)
{
    struct buffer expected = {0};
    va_list values;
    va_start(values, format);
    buffer_vformat(&expected, format, values);
    va_end(values);
    assert_string_equal(output_of("ptui --json %s" COSTS, arguments), expected.bytes);
    buffer_free(&expected);
}

TEST(x86_stays_in_step_through_instructions_newer_than_capstone)
{
    assemble("x86_64-linux-gnu", "kmovd %k1,%eax\n vpternlogd $0xfe,%ymm18,%ymm19,%ymm20\n vpternlogd "
                                 "$1,0x12345(%rax,%rcx,4),%zmm1,%zmm2{%k1}\n"
                                 "vpcmpb $4,0x40(%rdi),%ymm16,%k0\n vptestnmb %ymm17,%ymm17,%k2\n kortestq "
                                 "%k1,%k2\n vpshufd $3,work2(%rip),%zmm3\n"
                                 "work2 = .\n vpdpbusd 0x10(,%rbx,8),%zmm1,%zmm2\n vaddph "
                                 "%fs:(%rsp),%zmm1,%zmm2\n vzeroupper\n kshiftrq $3,%k1,%k2\n"
                                 "vpcmpeqd (%rsi,%r9,4),%ymm17,%k1\n"
                                 "gf2p8affineqb $7,0x100(%r9),%xmm10\n rdpkru\n serialize\n rdsspq %rax\n "
                                 "movdiri %eax,(%rdx)\n call helper\n ret\n");
    output_of("llvm-objcopy --strip-symbol=work2 work.so");
    const uint64_t unknown = find_in("work.so", "work", "vaddph");
    record("p.pb.gz", "work.so", {70, {unknown}});
    assert_boundaries("work.so", "work");
    assert_costs("--disasm=work p.pb.gz", "%#" PRIx64 " 70 70\n", unknown);
    const char *text = output_of("ptui --disasm=work p.pb.gz");
    assert_contains(text, ".byte 0x64,0x62,0xf5,");
    assert_lacks(text, "%xmm9");
    assert_contains(text, "<helper>");
}

TEST(a_sampled_address_brings_decoding_back_in_step)
{
    /* 0x06 is no instruction, and 0xb8 would swallow the four bytes after it. */
    assemble("x86_64-linux-gnu", ".byte 0x06,0xb8\n imul %eax,%eax\n inc %eax\n ret");
    const uint64_t start = strtoull(output_of("llvm-nm work.so | grep ' work$'"), NULL, 16);
    record("p.pb.gz", "work.so", {30, {start + 2}});
    assert_string_equal(output_of("ptui --disasm=work --json --intel_syntax p.pb.gz | jq -r "
                                  "'.functions[0].instructions[] | \"\\(.flat) \\(.text)\"'"),
                        "0 .byte 0x06\n0 .byte 0xb8\n30 imul eax, eax\n0 inc eax\n0 ret\n");
}

TEST(aarch64_has_targets_and_keeps_the_cost_of_atomics)
{
    assemble("aarch64-linux-gnu", ".arch_extension lse\n 1: casal w0,w1,[x2]\n tbz w0,#3,1b\n bl helper\n bl "
                                  "helper\n add x0,x0,#1\n b.ne 1b\n ret");
    const uint64_t atomic = find_in("work.so", "work", "(casal|unknown)"),
                   call = find_in("work.so", "work", "bl"), helper = find_in("work.so", "helper", "ret");
    record("p.pb.gz", "work.so", {50, {atomic}}, {7, {helper, call + 4}}, {9, {helper, call + 8}});
    assert_boundaries("work.so", "work");
    assert_costs("--disasm=^work p.pb.gz", "%#" PRIx64 " 50 50\n%#" PRIx64 " 0 7\n%#" PRIx64 " 0 9\n", atomic,
                 call, call + 4);
    const char *text = output_of("ptui --disasm=^work p.pb.gz | sed 's/ [0-9a-f]* </ </'");
    assert_contains(text, "tbz w0, #3, <work>");
    assert_contains(text, "bl <helper>");
}

TEST(a_call_gets_each_sample_once_however_its_address_is_recorded)
{
    build_app();
    const uint64_t divide = find("churn", "div"), inner = find("descend", "call.*<churn"),
                   again = find("descend", "call.*<descend");
    record("p.pb.gz", "app", {10, {divide, inner + 4, again + 4, again + 4}},
           {200, {divide, inner + 5, again + 5, again + 5}, 1}, {3000, {again, again + 4}});
    assert_boundaries("app", "descend");
    assert_contains(output_of("ptui --disasm=descend p.pb.gz"), "add up to more");
    struct buffer line = {0};
    buffer_format(&line, "%#" PRIx64 " 3000 3210\n", again);
    assert_contains(output_of("ptui --disasm=descend --json p.pb.gz" COSTS), line.bytes);
    buffer_free(&line);
    assert_costs("--disasm=descend --focus=churn --hide=churn p.pb.gz",
                 again < inner ? "%#" PRIx64 " 0 210\n%#" PRIx64 " 210 210\n"
                               : "%#" PRIx64 " 210 210\n%#" PRIx64 " 0 210\n",
                 again < inner ? again : inner, again < inner ? inner : again);
    assert_costs("--disasm=churn p.pb.gz", "%#" PRIx64 " 210 210\n", divide);
}

TEST(inlined_code_is_flat_of_its_own_function_and_cum_of_the_host)
{
    build_app();
    const uint64_t multiply = find("churn", "imul");
    record("p.pb.gz", "app", {40, {multiply}});
    assert_costs("--disasm=churn p.pb.gz", "%#" PRIx64 " 0 40\n", multiply);
    assert_costs("--disasm=churn --noinlines p.pb.gz", "%#" PRIx64 " 40 40\n", multiply);
    assert_costs("--disasm=mix p.pb.gz", "%#" PRIx64 " 40 40\n", multiply);
    const char *text = output_of("ptui --disasm=mix p.pb.gz");
    assert_contains(text, "inlined into churn");
    assert_contains(text, "the inlined line");
    assert_lacks(text, "div");
    assert_contains(output_of("ptui --disasm=churn p.pb.gz"), "inlined mix assembly.cc:7");
}

TEST(overloads_are_two_functions_and_targets_are_demangled)
{
    build_app();
    record("p.pb.gz", "app", {5, {find("_ZN6shapes4areaEi", "imul"), find("main", "call.*areaEi") + 4}},
           {8, {find("_ZN6shapes4areaEd", "mulsd")}});
    assert_string_equal(output_of("ptui --disasm=area --json p.pb.gz | jq -c '.functions[] | [.name, .flat, "
                                  "(.instructions[] | select(.flat > 0) | .symbol, .flat)]'"),
                        "[\"shapes::area\",8,\"shapes::area(double)\",8]\n"
                        "[\"shapes::area\",5,\"shapes::area(int)\",5]\n");
    const char *text = output_of("ptui --disasm=main p.pb.gz");
    assert_contains(text, "<shapes::area>");
    assert_contains(text, "<printf@plt>");
    assert_contains(text, "<main+0x");
}

TEST(a_cold_part_belongs_to_its_function)
{
    build_app();
    write_text(
        "cold.cc",
        "#include <cstdlib>\nint check(int *p) { if (!p) std::abort(); return *p * *p; }\nint main() {}\n");
    output_of("g++ -O2 -g -fPIE -pie cold.cc -o cold");
    record("p.pb.gz", "cold", {5, {find_in("cold", "_Z5checkPi", "imul")}},
           {2, {find_in("cold", "_Z5checkPi.cold", "call")}});
    assert_string_equal(output_of("ptui --disasm=check --json p.pb.gz | jq -c '.functions[] | [.flat, "
                                  "(.instructions[] | select(.flat > 0) | .symbol)]'"),
                        "[7,\"check(int*)\",\"check(int*) [clone .cold]\"]\n");
    struct driver *driver = driver_open("p.pb.gz", 80, 24);
    driver_type(driver, "ag/check.cold\n\n/call\n");
    assert_contains(driver_cursor_row(driver), "abort@plt");
    driver_close(driver);
}

TEST(stripped_code_is_listed_from_its_samples)
{
    build_app();
    const uint64_t divide = find("churn", "div"), call = find("main", "call.*<churn");
    output_of("mkdir -p bare && llvm-objcopy --strip-all app bare/tool");
    record("bare/p.pb.gz", "bare/tool", {20, {divide, call + 4}});
    assert_string_equal(
        output_of("ptui --disasm=tool --json bare/p.pb.gz | jq -c '[.functions[].instructions[] | "
                  "select(.cum > 0) | [.text[0:3], .flat]] | sort'"),
        "[[\"cal\",0],[\"div\",20]]\n");
}

TEST(only_one_build_is_compared)
{
    build_app();
    const uint64_t divide = find("churn", "div");
    record("p.pb.gz", "app", {50, {divide}});
    record("before.pb.gz", "app", {20, {divide}, 1});
    assert_costs("--disasm=churn --base=before.pb.gz p.pb.gz", "%#" PRIx64 " 30 30\n", divide);
    output_of("g++ -O1 -g -fPIE -pie -Wl,--build-id assembly.cc -o older");
    record("before.pb.gz", "older", {20, {find_in("older", "churn", "div")}});
    const struct outcome outcome = shell("ptui --disasm=churn --base=before.pb.gz p.pb.gz");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "different builds");
}

TEST(without_the_binary_the_message_says_so)
{
    build_app();
    output_of("mkdir -p gone && cp app gone/lost");
    record("gone/raw.pb.gz", "gone/lost", {50, {find("churn", "div")}});
    output_of("ptui --proto --output=gone/p.pb.gz gone/raw.pb.gz && rm gone/lost");
    const struct outcome outcome = shell("ptui --disasm=churn gone/p.pb.gz");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "Assembly needs the binary.");
    assert_contains(outcome.err, "lost");
    struct driver *driver = driver_open("gone/p.pb.gz", 80, 24);
    assert_contains(driver_type(driver, "a"), "Assembly needs the binary.");
    assert_contains(driver_type(driver, "a"), "mix(lap)");
    driver_close(driver);
}

TEST(a_reload_leaves_the_cursor_on_its_instruction)
{
    build_app();
    const uint64_t divide = find("churn", "div"), multiply = find("churn", "imul");
    record("p.pb.gz", "app", {900, {divide}}, {100, {multiply}});
    struct driver *driver = driver_open("--noinlines p.pb.gz", 80, 24);
    driver_type(driver, "a");
    record("p.pb.gz", "app", {30, {divide}}, {700, {multiply}});
    driver_type(driver, "r");
    driver_finish_reading(driver);
    assert_contains(driver_cursor_row(driver), "div");
    assert_contains(driver_cursor_row(driver), "30ms");
    driver_close(driver);
}

TEST(the_pane_carries_the_cursor_and_follows_jumps_and_calls)
{
    build_app();
    const uint64_t call = find("main", "call.*<churn") + 4;
    record("p.pb.gz", "app", {900, {find("churn", "div"), call}}, {100, {find("churn", "imul"), call}});
    struct driver *driver = driver_open("p.pb.gz", 100, 40);
    assert_contains(driver_type(driver, "a"), "just after the slow instruction");
    assert_contains(driver_cursor_row(driver), "div");
    driver_type(driver, "y");
    assert_true(text_starts(driver->request.text, "div"));
    driver_type(driver, "a");
    assert_contains(driver_cursor_row(driver), "the dividing line");
    assert_contains(driver_type(driver, "a]"), "inlined mix");
    assert_contains(driver_cursor_row(driver), "imul");
    driver_type(driver, "e");
    assert_int_equal(driver->request.line, 7);
    driver_type(driver, "aa");
    assert_contains(driver_cursor_row(driver), "imul");
    assert_contains(driver_type(driver, "\n"), "inlined into churn");

    driver_type(driver, "\x1b/jne\n");
    const char *arrow = strstr(driver_cursor_row(driver), "↑ ");
    require(arrow);
    const uint64_t target = strtoull(arrow + strlen("↑ "), NULL, 16);
    driver_type(driver, "\n");
    char address[32];
    snprintf(address, sizeof address, " %" PRIx64 "  ", target);
    assert_contains(driver_cursor_row(driver), address);
    assert_lacks(driver_cursor_row(driver), "jne");
    driver_type(driver, "\x1b");
    assert_contains(driver_cursor_row(driver), "jne");

    assert_contains(driver_type(driver, "1/main\na"), "through this call to churn");
    driver_type(driver, "\n");
    assert_contains(driver_cursor_row(driver), "div");
    driver_type(driver, "\x1bwpane.txt\n");
    assert_contains(driver_cursor_row(driver), "churn");
    assert_contains(output_of("cat pane.txt"), "printf@plt");
    driver_close(driver);
}

TEST(the_pane_needs_no_source_file)
{
    build_app();
    output_of("mkdir -p away && cp assembly.cc away/unseen.cc && g++ -O2 -g -fPIE -pie away/unseen.cc -o "
              "away/app && rm away/unseen.cc");
    record("away/p.pb.gz", "away/app", {900, {find_in("away/app", "churn", "div")}});
    struct driver *driver = driver_open("away/p.pb.gz", 80, 24);
    const char *screen = driver_type(driver, "a");
    assert_contains(screen, "Source not found");
    assert_contains(screen, "unseen.cc:14");
    assert_contains(driver_cursor_row(driver), "div");
    driver_close(driver);
}

TEST(a_go_profile_has_the_costs_that_pprof_gives)
{
    need_program("go");
    need_program("jq");
    output_of("cp \"$PTUI_SOURCE/tests/programs/record.go\" . && GOCACHE=\"$PWD/.cache\" go build record.go "
              "&& ./record");
    /* pprof's address for a caller is inside the call, so only flat is compared by address. */
    char *expected = memory_copy_text(
        output_of("go tool pprof -top -addresses -noinlines -nodefraction=0 -nodecount=0 "
                  "-sample_index=samples cpu.pb.gz"
                  " | awk '$7 == \"main.fib\" && $1 > 0 { sub(/^0*/, \"0x\", $6); print $6, $1 }' | sort"));
    assert_true(*expected);
    assert_string_equal(
        output_of("ptui --disasm=main.fib --json --noinlines --sample_index=samples record cpu.pb.gz"
                  " | jq -r '.functions[0].instructions[] | select(.flat > 0) | \"\\(.address) \\(.flat)\"' "
                  "| sort"),
        expected);
    free(expected);
    assert_string_equal(
        output_of("ptui --disasm=main.main --json record heap.pb.gz | jq '[.functions[0].instructions[] | "
                  "select(.cum > 0) | .text | test(\"^(call|bl) ?\")] | length > 0 and all'"),
        "true\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x86_stays_in_step_through_instructions_newer_than_capstone),
        cmocka_unit_test(a_sampled_address_brings_decoding_back_in_step),
        cmocka_unit_test(aarch64_has_targets_and_keeps_the_cost_of_atomics),
        cmocka_unit_test(a_call_gets_each_sample_once_however_its_address_is_recorded),
        cmocka_unit_test(inlined_code_is_flat_of_its_own_function_and_cum_of_the_host),
        cmocka_unit_test(overloads_are_two_functions_and_targets_are_demangled),
        cmocka_unit_test(a_cold_part_belongs_to_its_function),
        cmocka_unit_test(stripped_code_is_listed_from_its_samples),
        cmocka_unit_test(only_one_build_is_compared),
        cmocka_unit_test(without_the_binary_the_message_says_so),
        cmocka_unit_test(a_reload_leaves_the_cursor_on_its_instruction),
        cmocka_unit_test(the_pane_carries_the_cursor_and_follows_jumps_and_calls),
        cmocka_unit_test(the_pane_needs_no_source_file),
        cmocka_unit_test(a_go_profile_has_the_costs_that_pprof_gives),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
