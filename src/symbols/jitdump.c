/* The layouts are those of perf's util/jitdump.h. */
#include "ptui/symbols/jitdump.h"

#include <stdio.h>

#include "binaries.h"
#include "ptui/base/idmap.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "symbols/object/elf_file.h"

enum { MAGIC = 0x4a695444, FLAG_OWN_CLOCK = 1, PIECE_SIZE = 16 * 1024 };
enum { CODE_LOAD, CODE_MOVE, CODE_DEBUG_INFO };

/* V8 signs the header's spare field, and adds the size of an ELF header to the address of each line. */
static const uint32_t v8_mark = 0xdeadbeef, v8_line_bias = 0x40;

struct file_head {
    uint32_t magic, version, size, machine, spare, pid;
    uint64_t time, flags;
};

struct record_head {
    uint32_t type, size;
    uint64_t time;
};

struct parser {
    struct jitdump *dump;
    bool is_v8;
    uint64_t lines_of; /* the code, yet to be loaded, that the lines from `first_line` on are of */
    size_t first_line;
    struct idmap by_index; /* the runtime's numbers for its codes */
};

const char *jitdump_locate(struct binaries *binaries, const char *file, bool is_from_elsewhere)
{
    struct intern paths = {0};
    search_list(&binaries->search, is_from_elsewhere ? path_base(file) : file, "", &paths);
    const char *found = NULL;
    for (uint32_t i = 0; i < intern_count(&paths) && !found; i++)
        if (name_list_is_trusted(intern_text(&paths, i)))
            found = intern_keep(&binaries->texts, intern_text(&paths, i));
    intern_free(&paths);
    return found;
}

/* The V8 of Node 20 writes other memory in the place of a script's name, zeros too, but in the name's length.
 * Returns that length with its end, if all entries have the same bytes there; else 0. */
static size_t find_same_name_size(struct cursor entries, uint64_t count)
{
    enum { FIXED = 16, MOST_PADDING = 7 };
    for (size_t size = count ? entries.left / count : 0;
         size > FIXED && entries.left - size * count <= MOST_PADDING; size--) {
        uint64_t same = 1;
        while (same < count &&
               memcmp(entries.bytes + FIXED, entries.bytes + same * size + FIXED, size - FIXED) == 0)
            same++;
        if (same == count)
            return size - FIXED;
    }
    return 0;
}

/* Lines that cannot be read are left out, which leaves the names as they are. */
static void take_lines(struct parser *parser, struct cursor body)
{
    struct jitdump *dump = parser->dump;
    dump->lines.count = parser->first_line;
    parser->lines_of = cursor_u64(&body);
    const uint64_t count = cursor_u64(&body);
    const size_t skipped = parser->is_v8 ? find_same_name_size(body, count) : 0;
    const char *file = "";
    for (uint64_t i = 0; i < count && !body.overran; i++) {
        const uint64_t offset = cursor_u64(&body) - (parser->is_v8 ? v8_line_bias : 0) - parser->lines_of;
        const uint32_t line = cursor_u32(&body);
        cursor_u32(&body);
        cursor_take(&body, skipped);
        const char *named = skipped ? "" : cursor_text(&body);
        if (!text_equal(named, "\xff") && !text_equal(named, file))
            file = intern_keep(&dump->texts, named);
        vec_push(&dump->lines, (struct jitdump_line){offset < UINT32_MAX ? (uint32_t)offset : UINT32_MAX,
                                                     line <= INT32_MAX ? (int32_t)line : 0, file});
    }
    if (body.overran)
        dump->lines.count = parser->first_line;
}

/* Lines that lie outside the code or out of order are counted from somewhere else, so none can be used. */
static size_t count_sound_lines(const struct parser *parser, const struct jitdump_code *code)
{
    const struct jitdump *dump = parser->dump;
    for (size_t i = parser->first_line; i < dump->lines.count; i++)
        if (dump->lines.items[i].offset > code->size ||
            (i > parser->first_line && dump->lines.items[i].offset < dump->lines.items[i - 1].offset))
            return 0;
    return parser->lines_of == code->start ? dump->lines.count - parser->first_line : 0;
}

static bool take_load(struct parser *parser, uint64_t time, struct cursor body)
{
    struct jitdump *dump = parser->dump;
    cursor_take_items(&body, 2, sizeof(uint64_t));
    const uint64_t start = cursor_u64(&body), size = cursor_u64(&body), index = cursor_u64(&body);
    const char *symbol = cursor_text(&body);
    if (body.overran || size > UINT32_MAX || start + size < start)
        return false;
    struct jitdump_code code = {time, start, (uint32_t)size, intern_keep(&dump->texts, symbol),
                                parser->first_line};
    code.line_count = count_sound_lines(parser, &code);
    dump->lines.count = parser->first_line += code.line_count;
    if (size && *symbol) {
        idmap_set(&parser->by_index, index, (uint32_t)dump->codes.count);
        vec_push(&dump->codes, code);
    }
    return true;
}

static bool take_move(struct parser *parser, uint64_t time, struct cursor body)
{
    cursor_take_items(&body, 3, sizeof(uint64_t));
    const uint64_t start = cursor_u64(&body);
    cursor_u64(&body);
    const uint32_t loaded = idmap_get(&parser->by_index, cursor_u64(&body));
    if (body.overran || loaded == NONE)
        return !body.overran;
    struct jitdump_code code = parser->dump->codes.items[loaded];
    if (start + code.size < start)
        return false;
    code.time = time;
    code.start = start;
    vec_push(&parser->dump->codes, code);
    return true;
}

/* Piece by piece, so that a false size takes no more memory than the file has bytes. */
static bool read_body(FILE *file, size_t size, struct buffer *body)
{
    buffer_cut(body, 0);
    while (body->length < size) {
        char piece[PIECE_SIZE];
        const size_t wanted = size - body->length < sizeof piece ? size - body->length : sizeof piece;
        if (fread(piece, 1, wanted, file) < wanted)
            return false;
        buffer_add_bytes(body, piece, wanted);
    }
    return true;
}

static bool take_record(struct parser *parser, struct record_head head, struct cursor body)
{
    switch (head.type) {
    case CODE_LOAD:
        return take_load(parser, head.time, body);
    case CODE_MOVE:
        return take_move(parser, head.time, body);
    case CODE_DEBUG_INFO:
        take_lines(parser, body);
        return true;
    default:
        return true;
    }
}

static void read_records(struct jitdump *dump, FILE *file, const struct file_head *file_head)
{
    struct parser parser = {dump, file_head->spare == v8_mark};
    struct buffer body = {0};
    bool is_whole = read_body(file, file_head->size - sizeof *file_head, &body);
    while (is_whole) {
        struct record_head head = {0};
        const size_t got = fread(&head, 1, sizeof head, file);
        if (!got)
            break;
        is_whole =
            got == sizeof head && head.size >= sizeof head && read_body(file, head.size - sizeof head, &body);
        if (is_whole &&
            !take_record(&parser, head, (struct cursor){(const uint8_t *)buffer_text(&body), body.length}))
            dump->is_damaged = true;
    }
    dump->is_damaged |= !is_whole;
    buffer_free(&body);
    idmap_free(&parser.by_index);
}

bool jitdump_read(struct jitdump *dump, const char *path, struct error *error)
{
    const int descriptor = open_regular_file(path, error);
    if (descriptor < 0)
        return false;
    FILE *file = fdopen(descriptor, "r");
    if (!file)
        memory_exhausted();
    struct file_head head = {0};
    const bool is_dump =
        fread(&head, sizeof head, 1, file) == 1 && head.magic == MAGIC && head.size >= sizeof head;
    if (is_dump) {
        dump->has_own_clock = head.flags & FLAG_OWN_CLOCK;
        read_records(dump, file, &head);
    }
    fclose(file);
    return is_dump || error_set(error, "it does not start as a jitdump file does");
}

struct jitdump_line jitdump_line_at(const struct jitdump *dump, const struct jitdump_code *code,
                                    uint32_t offset)
{
    size_t low = 0;
    for (size_t high = code->line_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (dump->lines.items[code->first_line + middle].offset > offset)
            high = middle;
        else
            low = middle + 1;
    }
    if (low)
        return dump->lines.items[code->first_line + low - 1];
    return (struct jitdump_line){.file = code->line_count ? dump->lines.items[code->first_line].file : ""};
}

void jitdump_free(struct jitdump *dump)
{
    vec_free(&dump->codes);
    vec_free(&dump->lines);
    intern_free(&dump->texts);
    *dump = (struct jitdump){0};
}
