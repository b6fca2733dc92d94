/* Names and lines in programs compiled here, against llvm-symbolizer, nm and objdump. */
#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

#include "ptui/base/text.h"
#include "ptui/symbols/object/binary.h"
#include "support/shell.h"

#define SOURCES "shapes.c shapes_other.c"

static int setup(void **state)
{
    const int status = scratch_setup(state);
    output_of("cp \"$PTUI_SOURCE\"/tests/programs/shapes* .");
    return status;
}

static struct binary *open_binary(const char *path)
{
    struct error error;
    struct binary *binary = binary_open(path, &error);
    if (!binary)
        fail_because(__FILE__, __LINE__, "cannot open", path, error.message);
    return binary;
}

static struct binary_symbol symbol_by_nm(const char *path, const char *name)
{
    char *rest = NULL;
    struct binary_symbol symbol = {name};
    const char *row = output_of("llvm-nm -S %s | awk '$NF == \"%s\"'", path, name);
    symbol.start = strtoull(row, &rest, 16);
    symbol.size = strtoull(rest, NULL, 16);
    require(symbol.start != 0);
    return symbol;
}

/* Returns the outermost name, or "". */
static const char *name_at(struct binary *binary, uint64_t address)
{
    binary_frames frames = {0};
    binary_frames_at(binary, address, true, &frames);
    const char *name = frames.count ? vec_last(&frames).name : "";
    vec_free(&frames);
    return name;
}

static void describe(struct buffer *out, struct binary *binary, uint64_t address, bool with_start_lines)
{
    binary_frames frames = {0};
    binary_frames_at(binary, address, true, &frames);
    buffer_cut(out, 0);
    buffer_format(out, "0x%" PRIx64, address);
    for (size_t i = 0; i < frames.count; i++) {
        const struct binary_frame *frame = &frames.items[i];
        buffer_format(out, " %s %s:%d:%d^%d", frame->name, frame->line ? frame->file : "", frame->line,
                      frame->column, with_start_lines ? frame->start_line : 0);
    }
    vec_free(&frames);
}

/* Compares every byte of the functions in `reference` that match `pattern`, and frees the binary. */
static void assert_like_llvm(struct binary *binary, const char *reference, const char *pattern,
                             bool with_start_lines)
{
    /* LLVM has none for GCC's lambdas. Those of shapes.cc start at lines 10 and 18. */
    static const char start_line[] =
        "if .StartLine > 0 or (.FunctionName | test(\"^operator|_clE\") | not) then .StartLine "
        "elif .Line < 18 then 10 else 18 end";
    need_program("llvm-symbolizer");
    need_program("jq");
    const char *rows = output_of(
        "llvm-nm -S -t d %s | awk '$3 ~ /^[tTW]$/ && $4 ~ /%s/ { for (i = 0; i < $2; i++) print $1 + i }' | "
        "llvm-symbolizer --no-demangle --output-style=JSON --obj=%s | jq -r '[.Address, (.Symbol[] | "
        "\"\\(.FunctionName) \\(if .Line > 0 then .FileName else \"\" end):\\(.Line):\\(.Column)^\\(%s)\")] "
        "| "
        "join(\" \")' | sed 's|/[.]/|/|g; s/[.]abi0 / /'",
        reference, pattern, reference, with_start_lines ? start_line : "0");
    struct buffer expected = {0};
    struct buffer actual = {0};
    size_t inlined = 0;
    while (text_next_item(&rows, '\n', &expected)) {
        describe(&actual, binary, strtoull(expected.bytes, NULL, 16), with_start_lines);
        for (char *dot; (dot = strstr(actual.bytes, "/./")) != NULL;)
            memmove(dot, dot + 2, strlen(dot + 2) + 1);
        assert_string_equal(actual.bytes, expected.bytes);
        inlined += strchr(expected.bytes, '^') != strrchr(expected.bytes, '^');
    }
    require(inlined > 0);
    assert_null(binary_facts(binary)->debug_fault);
    assert_true(binary_facts(binary)->has_lines);
    buffer_free(&expected);
    buffer_free(&actual);
    binary_free(binary);
}

static void assert_builds_like_llvm(const char *const *commands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        output_of("%s -O2 -o built", commands[i]);
        (void)printf("%s\n", commands[i]);
        /* LLVM 19 does not read GNU's older compression. */
        output_of("cp built plain; if readelf -S plain | grep -q zdebug; then "
                  "objcopy --decompress-debug-sections plain; fi");
        assert_like_llvm(open_binary("built"), "plain", ".", true);
    }
}

TEST(gcc_builds_read_as_in_llvm_symbolizer)
{
    static const char *const commands[] = {
        "gcc -gdwarf-5 -pie -fPIE " SOURCES,
        "gcc -gdwarf-4 -no-pie -fuse-ld=gold -gz=zlib " SOURCES,
        "gcc -gdwarf-4 -shared -fPIC -Wl,--compress-debug-sections=zlib-gnu " SOURCES,
        "gcc -g -flto " SOURCES,
        "g++ -g shapes.cc",
    };
    need_program("g++");
    need_program("ld.gold");
    assert_builds_like_llvm(commands, COUNT_OF(commands));
}

TEST(clang_builds_read_as_in_llvm_symbolizer)
{
    static const char *const commands[] = {
        "clang -gdwarf-5 -fuse-ld=lld -ffunction-sections -gz=zlib " SOURCES,
        "clang -gdwarf-4 -shared -fPIC " SOURCES,
        "clang -g -fuse-ld=lld -flto " SOURCES,
        "clang -g -gsplit-dwarf -c -O2 " SOURCES " && clang shapes.o shapes_other.o",
        "clang++ -g -no-pie shapes.cc",
    };
    need_program("clang");
    need_program("ld.lld");
    assert_builds_like_llvm(commands, COUNT_OF(commands));
}

TEST(other_word_sizes_and_byte_orders_read_the_same)
{
    static const char *const commands[] = {
        "clang -g -shared -fPIC -nostdlib -fuse-ld=lld shapes_other.c --target=i386-linux-gnu",
        "clang -g -shared -fPIC -nostdlib -fuse-ld=lld shapes_other.c --target=powerpc-linux-gnu",
        "clang -g -shared -fPIC -nostdlib -fuse-ld=lld shapes_other.c --target=aarch64-linux-gnu",
    };
    need_program("clang");
    need_program("ld.lld");
    assert_builds_like_llvm(commands, COUNT_OF(commands));
}

TEST(rust_reads_as_in_llvm_symbolizer)
{
    if (shell("rustc --version").status != 0)
        skip();
    write_text("sums.rs",
               "#[inline(never)]\nfn total(n: usize) -> usize { (0..n).map(|i| i * i % 7).sum() }\n"
               "fn main() { println!(\"{}\", total(std::env::args().count())); }\n");
    output_of("rustc -O -g sums.rs");
    assert_like_llvm(open_binary("sums"), "sums", "4sums(5total|4main)", true);
}

TEST(a_separate_debug_file_gives_what_was_stripped)
{
    need_program("llvm-nm");
    output_of("gcc -g -O2 -Wl,--build-id=0x0123abcd " SOURCES
              " -o whole && objcopy --only-keep-debug whole whole.debug && "
              "objcopy --strip-all --add-gnu-debuglink=whole.debug whole bare");
    struct binary *binary = open_binary("bare");
    struct binary *debug = open_binary("whole.debug");
    const struct binary_facts *facts = binary_facts(binary);
    assert_string_equal(facts->build_id, "0123abcd");
    assert_string_equal(binary_facts(debug)->build_id, "0123abcd");
    assert_string_equal(facts->debug_link, "whole.debug");
    assert_int_equal(facts->debug_link_crc,
                     strtoul(output_of("gzip <whole.debug | tail -c8 | od -An -N4 -tu4"), NULL, 10));
    assert_int_equal(facts->segment_count, strtoul(output_of("readelf -lW bare | grep -c LOAD"), NULL, 10));
    assert_true(facts->has_code && !facts->has_all_names && !facts->has_lines &&
                !binary_facts(debug)->has_code);
    const struct binary_symbol hidden = symbol_by_nm("whole", "hidden");
    assert_string_equal(name_at(binary, hidden.start), "");
    assert_null(binary_code_at(debug, hidden.start, 1));
    binary_attach_debug(binary, debug);
    assert_true(facts->has_all_names);
    assert_like_llvm(binary, "whole", ".", true);
}

static void assert_falls_back_on_symbols(const char *path, const char *fault)
{
    struct binary *binary = open_binary(path);
    assert_string_equal(name_at(binary, symbol_by_nm(path, "hidden").start), "hidden");
    require(binary_facts(binary)->debug_fault);
    assert_contains(binary_facts(binary)->debug_fault, fault);
    binary_free(binary);
}

TEST(what_dwz_has_moved_is_found_or_missed)
{
    need_program("dwz");
    need_program("llvm-nm");
    output_of("gcc -g -O2 " SOURCES " -o whole && cp whole one && cp whole two && dwz -m common one two");
    assert_like_llvm(open_binary("one"), "whole", ".", true);
    output_of("cp whole common");
    assert_falls_back_on_symbols("one", "in common, which is missing or from another build");
}

TEST(split_dwarf_is_found_or_missed)
{
    need_program("llvm-nm");
    output_of("gcc -g -O2 " SOURCES " -o whole && gcc -g -gsplit-dwarf -O2 -c " SOURCES
              " && gcc shapes.o shapes_other.o -o split");
    assert_like_llvm(open_binary("split"), "whole", ".", true);
    output_of("rm shapes.dwo && mkfifo shapes.dwo");
    assert_falls_back_on_symbols("split", "shapes.dwo");
    output_of("rm shapes.dwo");
    assert_falls_back_on_symbols("split", "shapes.dwo");

    /* The line table alone would put a line of stir in hidden. */
    struct binary *binary = open_binary("split");
    const struct binary_symbol hidden = symbol_by_nm("split", "hidden");
    struct buffer text = {0};
    for (uint64_t i = 0; i < hidden.size; i++) {
        describe(&text, binary, hidden.start + i, true);
        assert_lacks(text.bytes, "shapes.h");
    }
    buffer_free(&text);
    binary_free(binary);
}

TEST(zstd_is_read_or_named_as_the_fault)
{
    need_program("llvm-nm");
    output_of("gcc -g -O2 " SOURCES " -o whole");
    if (shell("objcopy --compress-debug-sections=zstd whole packed").status != 0)
        skip();
    struct binary *binary = open_binary("packed");
    if (binary_facts(binary)->has_lines) {
        assert_like_llvm(binary, "whole", ".", true);
        return;
    }
    binary_free(binary);
    assert_falls_back_on_symbols("packed", "zstd");
}

TEST(discarded_functions_name_nothing)
{
    static const char *const linkers[] = {"bfd -gdwarf-4", "bfd -gdwarf-5", "gold -gdwarf-4",
                                          "lld -gdwarf-5"};
    need_program("ld.gold");
    need_program("ld.lld");
    need_program("llvm-nm");
    /* Their addresses count from 0, and reach past those of the code that is kept. */
    struct buffer text = {0};
    buffer_add(&text,
               "__attribute__((section(\".text.kept\"))) int main(int n, char **v) { return n * **v; }\n"
               "volatile int sink;\n");
    for (int i = 0; i < 600; i++)
        buffer_format(&text, "void unused%d(void) { sink = %d; sink++; }\n", i, i);
    write_text("unused.c", text.bytes);
    for (size_t i = 0; i < COUNT_OF(linkers); i++) {
        output_of("gcc -pie -fPIE -Wl,--gc-sections -fuse-ld=%s unused.c -o collected", linkers[i]);
        struct binary *binary = open_binary("collected");
        const struct binary_symbol kept = symbol_by_nm("collected", "main");
        for (uint64_t address = 0; address < 0x5000; address++) {
            describe(&text, binary, address, true);
            if (address - kept.start < kept.size)
                assert_contains(text.bytes, "/unused.c:1:");
            else
                assert_lacks(text.bytes, "unused");
        }
        binary_free(binary);
    }
    buffer_free(&text);
}

TEST(a_stripped_library_names_its_exports_and_no_neighbour)
{
    need_program("llvm-nm");
    output_of("gcc -O2 -shared -fPIC " SOURCES " -o whole.so && strip whole.so -o bare.so");
    const struct binary_symbol hidden = symbol_by_nm("whole.so", "hidden");
    const struct binary_symbol exported = symbol_by_nm("whole.so", "exported");
    struct binary *binary = open_binary("bare.so");
    for (uint64_t i = 0; i < hidden.size; i++)
        assert_string_equal(name_at(binary, hidden.start + i), "");
    struct binary_symbol found;
    require(binary_symbol_at(binary, exported.start + exported.size - 1, &found));
    assert_string_equal(found.name, "exported");
    assert_int_equal(found.start, exported.start);
    assert_int_equal(found.size, exported.size);
    assert_string_not_equal(name_at(binary, exported.start + exported.size), "exported");
    binary_free(binary);
}

TEST(markers_name_nothing_and_the_best_known_alias_wins)
{
    need_program("llvm-nm");
    write_text("names.s",
               ".macro function name, size, type=function\n"
               ".globl \\name; .type \\name, %\\type; .size \\name, \\size; \\name:\n.endm\n.text\n"
               "function __libc_grab, 16\nfunction grab, 16\n.weak grab\n"
               ".type g, %function; .size g, 16; g: .fill 16, 1, 1\n"
               "function empty, 0\n.fill 16, 1, 2\n"
               "function etext, 16\n.fill 16, 1, 3\n"
               "function outer, 16\n.fill 4, 1, 4\nfunction inner, 4\n.fill 12, 1, 4\n"
               "function old_release, 16\n.symver old_release, release@V1\n.fill 16, 1, 5\n"
               "function copy, 16, gnu_indirect_function\n.fill 16, 1, 6\n");
    write_text("versions", "V1 { global: *; };\n");
    output_of("gcc -shared -nostdlib names.s -Wl,--version-script=versions -o names.so");
    static const struct {
        uint64_t offset;
        const char *name;
    } expected[] = {{0, "grab"},   {15, "grab"},  {16, ""},        {32, ""},     {48, "outer"},
                    {52, "inner"}, {56, "outer"}, {64, "release"}, {80, "copy"}, {96, ""}};
    const uint64_t start = symbol_by_nm("names.so", "g").start;
    struct binary *binary = open_binary("names.so");
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(name_at(binary, start + expected[i].offset), expected[i].name);
    struct binary_symbol marker;
    require(binary_symbol_named(binary, "etext", &marker));
    assert_int_equal(marker.start, start + 32);
    assert_false(binary_symbol_named(binary, "etex", &marker));
    assert_memory_equal(binary_code_at(binary, start + 15, 2), "\1\2", 2);
    assert_null(binary_code_at(binary, start, 1 << 20));
    binary_free(binary);
}

static void assert_stubs_like(const char *objdump, const char *build)
{
    output_of("%s -o stubs", build);
    struct binary *binary = open_binary("stubs");
    const char *rows =
        output_of("%s -d stubs | sed -n 's/^\\([0-9a-f]*\\) <\\([a-z_]*@plt\\)>:$/\\1 \\2/p'", objdump);
    assert_contains(rows, "puts@plt");
    struct buffer row = {0};
    while (text_next_item(&rows, '\n', &row)) {
        char *name = NULL;
        const uint64_t start = strtoull(row.bytes, &name, 16);
        assert_string_equal(name_at(binary, start), name + 1);
        assert_string_equal(name_at(binary, start + 7), name + 1);
        assert_string_not_equal(name_at(binary, start - 1), name + 1);
    }
    buffer_free(&row);
    binary_free(binary);
}

TEST(plt_stubs_are_named_as_in_objdump)
{
    need_program("clang");
    need_program("ld.lld");
    need_program("ld.gold");
    need_program("llvm-objdump");
    assert_stubs_like("objdump", "gcc " SOURCES);
    assert_stubs_like("objdump", "gcc -fuse-ld=gold " SOURCES);
    assert_stubs_like("objdump", "gcc -fuse-ld=lld " SOURCES);
    if (text_starts(output_of("gcc -dumpmachine"), "x86_64"))
        assert_stubs_like("objdump", "gcc -fcf-protection -Wl,-z,ibtplt " SOURCES);
    write_text("calls.c",
               "int puts(const char *), other(void);\nint call(void) { return puts(\"\") + other(); }\n");
    assert_stubs_like("llvm-objdump",
                      "clang --target=aarch64-linux-gnu -shared -fPIC -nostdlib -fuse-ld=lld calls.c");
}

static void assert_go_like_llvm(const char *flags)
{
    static const char pattern[] = "^(main[.]|runtime[.](memmove|chansend|morestack.abi0)$)";
    output_of("GOCACHE=\"$PWD/.cache\" go build %s -o whole shapes.go && strip whole -o bare", flags);
    assert_like_llvm(open_binary("whole"), "whole", pattern, true);

    struct binary *binary = open_binary("bare");
    const struct binary_symbol work = symbol_by_nm("whole", "main.work");
    struct binary_symbol found;
    require(binary_symbol_named(binary, "main.work", &found));
    assert_int_equal(found.start, work.start);
    assert_int_equal(found.size, work.size);
    assert_string_equal(name_at(binary, symbol_by_nm("whole", "runtime.etext").start), "");
    assert_true(binary_facts(binary)->has_all_names);
    assert_contains(output_of("go tool buildid whole"), binary_facts(binary)->go_build_id);
    require(*binary_facts(binary)->go_build_id);
    /* Go's table has start lines only from 1.20 on. */
    assert_like_llvm(binary, "whole", pattern, false);
}

TEST(go_reads_as_in_llvm_symbolizer_even_when_stripped)
{
    need_program("go");
    need_program("llvm-nm");
    need_program("ld.lld");
    assert_go_like_llvm("");
    assert_go_like_llvm("-buildmode=pie");
    if (text_starts(output_of("go env CGO_ENABLED"), "1"))
        assert_go_like_llvm("-buildmode=pie -ldflags='-linkmode=external -extldflags=-fuse-ld=lld'");
}

TEST(gos_inlined_calls_are_found_in_each_layout_of_the_module)
{
    static const char *const layouts[] = {"KEPT", "MOVED"};
    need_program("clang");
    need_program("ld.lld");
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        output_of("clang --target=x86_64-linux-gnu -static -nostdlib -fuse-ld=lld -s -Wa,-defsym,%s=1 "
                  "-Wl,-e,0,-Ttext=0x300000 -o tiny \"$PTUI_SOURCE/fuzz/go_table.s\"",
                  layouts[i]);
        struct binary *binary = open_binary("tiny");
        struct buffer frames = {0};
        describe(&frames, binary, 0x300028, true);
        assert_string_equal(frames.bytes, "0x300028 main.inner main.go:11:0^20 main.outer main.go:10:0^10");
        buffer_free(&frames);
        binary_free(binary);
    }
}

TEST(files_are_told_by_their_first_bytes)
{
    uint8_t windows[68] = {'M', 'Z', [0x3c] = 64, [64] = 'P', 'E'};
    write_bytes("a.exe", windows, sizeof windows);
    write_bytes("mac", "\xcf\xfa\xed\xfe\7\0\0\1", 8);
    write_bytes("universal", "\xca\xfe\xba\xbe\0\0\0\2", 8);
    write_bytes("A.class", "\xca\xfe\xba\xbe\0\0\0\x3d", 8);
    write_text("stacks", "MZ;main 1\n");
    output_of("mkfifo pipe");
    assert_int_equal(binary_form_of("a.exe"), BINARY_PE);
    assert_int_equal(binary_form_of("mac"), BINARY_MACH_O);
    assert_int_equal(binary_form_of("universal"), BINARY_MACH_O);
    assert_int_equal(binary_form_of("/bin/sh"), BINARY_ELF);
    static const char *const others[] = {"A.class", "stacks", "pipe", ".", "absent"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        struct error error;
        assert_int_equal(binary_form_of(others[i]), BINARY_NOT_A_PROGRAM);
        assert_null(binary_open(others[i], &error));
    }
}

TEST(a_lack_of_descriptors_is_named_as_the_cause)
{
    struct rlimit usual;
    struct error error;
    require(getrlimit(RLIMIT_NOFILE, &usual) == 0);
    require(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}) == 0);
    struct binary *binary = binary_open("/bin/sh", &error);
    require(setrlimit(RLIMIT_NOFILE, &usual) == 0);
    assert_null(binary);
    assert_contains(error.message, "ulimit -n");
}

TEST(a_file_with_thousands_of_segments_is_refused)
{
    static struct {
        Elf64_Ehdr header;
        Elf64_Phdr segments[5000];
    } file = {{{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
               .e_version = EV_CURRENT,
               .e_phoff = sizeof(Elf64_Ehdr),
               .e_phentsize = sizeof(Elf64_Phdr),
               .e_phnum = 10}};
    write_bytes("segments", &file, sizeof file);
    binary_free(open_binary("segments"));
    file.header.e_phnum = COUNT_OF(file.segments);
    write_bytes("segments", &file, sizeof file);
    struct error error;
    assert_null(binary_open("segments", &error));
    assert_contains(error.message, "damaged");
}

/* Returns whether the file opened. */
static bool read_everything(const char *path, uint64_t start)
{
    struct error error = {.message = ""};
    struct binary *binary = binary_open(path, &error);
    if (!binary) {
        require(*error.message);
        return false;
    }
    binary_frames frames = {0};
    for (uint64_t address = start - 600; address < start + 600; address += 3) {
        binary_frames_at(binary, address, true, &frames);
        for (size_t i = 0; i < frames.count; i++)
            require(strlen(frames.items[i].name) > 0 && frames.items[i].file && frames.items[i].line >= 0);
    }
    struct binary_symbol symbol;
    assert_false(binary_symbol_named(binary, "no such name", &symbol));
    binary_code_at(binary, start, 16);
    vec_free(&frames);
    binary_free(binary);
    return true;
}

TEST(the_vdso_does_not_share_its_names_with_libc)
{
    need_program("llvm-nm");
    write_text("clock.c", "int __vdso_now(void) { return 1; }\n"
                          "int now(void) __attribute__((weak, alias(\"__vdso_now\")));\n");
    output_of("gcc -shared -nostdlib clock.c -o clock.so");
    struct binary *binary = open_binary("clock.so");
    struct binary_symbol symbol;
    require(binary_symbol_at(binary, symbol_by_nm("clock.so", "now").start, &symbol));
    assert_string_equal(symbol.name, "__vdso_now");
    binary_free(binary);
}

TEST(names_that_run_past_their_section_are_not_read)
{

    need_program("llvm-nm");
    output_of("gcc -shared -nostdlib \"$PTUI_SOURCE/tests/programs/endless_names.s\" -o endless");
    struct binary *binary = open_binary("endless");
    binary_frames frames = {0};
    const uint64_t start = strtoull(output_of("llvm-nm endless | grep ' code$'"), NULL, 16);
    for (uint64_t offset = 1; offset < 32; offset += 16) {
        binary_frames_at(binary, start + offset, true, &frames);
        assert_int_equal(frames.count, 0);
    }
    vec_free(&frames);
    binary_free(binary);
}

TEST(cut_and_corrupt_files_give_an_error_or_an_answer)
{
    need_program("llvm-nm");
    /* Without the scratch directory's name in it, the same bytes are damaged each time. */
    output_of("gcc -g -O2 -fdebug-prefix-map=\"$PWD\"=. -Wl,-z,noseparate-code,-z,norelro " SOURCES
              " -o whole");
    const uint64_t start = symbol_by_nm("whole", "hidden").start;
    struct buffer file = {0};
    require(read_whole("whole", &file));
    for (size_t size = 0; size < file.length; size += 61) {
        write_bytes("broken", file.bytes, size);
        assert_false(read_everything("broken", start));
    }
    enum { TRIES = 1500 };
    uint64_t seed = 5;
    size_t opened = 0;
    for (int i = 0; i < TRIES; i++) {
        struct buffer copy = {0};
        buffer_add_bytes(&copy, file.bytes, file.length);
        for (uint32_t changes = 1 + random_below(&seed, 24); changes > 0; changes--)
            copy.bytes[random_below(&seed, (uint32_t)copy.length)] = (char)random_below(&seed, 256);
        write_bytes("broken", copy.bytes, copy.length);
        opened += read_everything("broken", start);
        buffer_free(&copy);
    }
    require(opened >= TRIES / 10 && opened < TRIES);
    buffer_free(&file);
}

TEST(a_supplementary_file_of_dwarf_5_is_found_or_missed)
{
    need_program("dwz");
    need_program("llvm-nm");
    output_of("gcc -g -O2 " SOURCES " -o whole && cp whole one && cp whole two");
    if (shell("dwz -5 -m common one two").status)
        skip();
    assert_like_llvm(open_binary("one"), "whole", ".", true);
    output_of("mv common moved && gcc -g -O1 " SOURCES
              " -o three && cp three four && dwz -5 -m common three four");
    assert_falls_back_on_symbols("one", "in common, which is missing or from another build");
    struct binary *binary = open_binary("one");
    assert_false(binary_offer_companion(binary, "two"));
    assert_true(binary_offer_companion(binary, "moved"));
    assert_like_llvm(binary, "whole", ".", true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gcc_builds_read_as_in_llvm_symbolizer),
        cmocka_unit_test(clang_builds_read_as_in_llvm_symbolizer),
        cmocka_unit_test(other_word_sizes_and_byte_orders_read_the_same),
        cmocka_unit_test(rust_reads_as_in_llvm_symbolizer),
        cmocka_unit_test(a_separate_debug_file_gives_what_was_stripped),
        cmocka_unit_test(what_dwz_has_moved_is_found_or_missed),
        cmocka_unit_test(split_dwarf_is_found_or_missed),
        cmocka_unit_test(zstd_is_read_or_named_as_the_fault),
        cmocka_unit_test(discarded_functions_name_nothing),
        cmocka_unit_test(a_stripped_library_names_its_exports_and_no_neighbour),
        cmocka_unit_test(markers_name_nothing_and_the_best_known_alias_wins),
        cmocka_unit_test(plt_stubs_are_named_as_in_objdump),
        cmocka_unit_test(go_reads_as_in_llvm_symbolizer_even_when_stripped),
        cmocka_unit_test(gos_inlined_calls_are_found_in_each_layout_of_the_module),
        cmocka_unit_test(files_are_told_by_their_first_bytes),
        cmocka_unit_test(a_lack_of_descriptors_is_named_as_the_cause),
        cmocka_unit_test(a_file_with_thousands_of_segments_is_refused),
        cmocka_unit_test(the_vdso_does_not_share_its_names_with_libc),
        cmocka_unit_test(names_that_run_past_their_section_are_not_read),
        cmocka_unit_test(cut_and_corrupt_files_give_an_error_or_an_answer),
        cmocka_unit_test(a_supplementary_file_of_dwarf_5_is_found_or_missed),
    };
    return cmocka_run_group_tests(tests, setup, scratch_teardown);
}
