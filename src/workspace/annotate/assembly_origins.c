/* What the debug information says of each instruction: its line, its inlined call, its target. */
#include <inttypes.h>

#include "assembler.h"
#include "ptui/base/demangle.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

struct tracer {
    struct assembler *assembler;
    struct assembled_function *function;
    struct binary *binary;
    struct intern own_names; /* the function's, as the profile and the binary have them */
};

static const char *keep_demangled(struct assembler *assembler, const char *name, enum name_detail detail)
{
    static const char stub[] = "@plt";
    const size_t length = strlen(name) - (text_ends(name, stub) ? strlen(stub) : 0);
    struct buffer bare = {0}, readable = {0};
    buffer_add_bytes(&bare, name, length);
    demangle(buffer_text(&bare), detail, &readable);
    buffer_add(&readable, name + length);
    const char *kept = intern_keep(&assembler->assembly->strings, buffer_text(&readable));
    buffer_free(&readable);
    buffer_free(&bare);
    return kept;
}

/* Demangling drops the mark of a function's rarely run part, which is all that tells it from the rest. */
static const char *mark_cold(struct assembler *assembler, const char *name, const char *symbol)
{
    return strstr(symbol, ".cold") && !strstr(name, ".cold") ? assembler_format(assembler, "%s.cold", name)
                                                             : name;
}

/* Returns the name as top would show it. It is a binary's, so its address stands for it. */
static const char *shown_name(struct assembler *assembler, const char *name)
{
    struct intern *strings = &assembler->assembly->strings;
    if (idmap_get(&assembler->name_of_symbol, (uintptr_t)name) == NONE) {
        const enum name_detail detail = result_summary(assembler->assembly->result)->query.detail;
        idmap_set(&assembler->name_of_symbol, (uintptr_t)name,
                  intern_add_text(strings, keep_demangled(assembler, name, detail)));
    }
    return intern_text(strings, idmap_get(&assembler->name_of_symbol, (uintptr_t)name));
}

static struct block_source open_source(struct assembler *assembler, const char *recorded, const char *file)
{
    const struct listing *listing = &assembler->listing;
    for (size_t i = 0; i < listing->blocks.count; i++)
        if (text_equal(listing->blocks.items[i].routine->file, file))
            return block_source_open(assembler->finder, listing, &listing->blocks.items[i]);
    return block_source_open_file(assembler->finder, listing, recorded, file);
}

static struct code_origin origin_of(struct tracer *tracer, const struct binary_frame *frame)
{
    struct assembler *assembler = tracer->assembler;
    struct assembly *assembly = assembler->assembly;
    path_clean(&assembler->text, path_trim(frame->file, result_summary(assembly->result)->query.trim_path));
    const char *file = intern_keep(&assembly->strings, buffer_text(&assembler->text));
    struct code_origin origin = {shown_name(assembler, frame->name), file, frame->line > 0 ? frame->line : 0};
    if (!*file || !origin.line)
        return origin;
    const uint32_t index =
        idmap_add(&assembler->source_of_file, (uintptr_t)file, (uint32_t)assembly->sources.count);
    if (index >= assembly->sources.count)
        vec_push(&assembly->sources, open_source(assembler, frame->file, file));
    const struct block_source *source = &assembly->sources.items[index];
    if (source_has_line(source->file, origin.line))
        origin.source = source->file;
    if (source->warning.length && !tracer->function->warning)
        tracer->function->warning = source->warning.bytes;
    return origin;
}

static bool is_own(struct tracer *tracer, const char *name)
{
    return intern_find_text(&tracer->own_names, name) != NONE ||
           text_equal(shown_name(tracer->assembler, name), tracer->function->routine->name);
}

/* Returns whether the instruction is of the listed function, or of a call inlined into that. */
static bool trace(struct tracer *tracer, struct instruction *instruction)
{
    binary_frames *frames = &tracer->assembler->frames;
    binary_frames_at(tracer->binary, instruction->address, true, frames);
    instruction->own = instruction->innermost = (struct code_origin){"", ""};
    if (!frames->count)
        return false;
    size_t own = 0;
    while (own + 1 < frames->count && !is_own(tracer, frames->items[own].name))
        own++;
    instruction->own = origin_of(tracer, &frames->items[own]);
    instruction->innermost = own ? origin_of(tracer, frames->items) : instruction->own;
    instruction->is_inlined = own > 0;
    return is_own(tracer, frames->items[own].name);
}

static void name_target(struct tracer *tracer, struct instruction *instruction)
{
    struct binary_symbol symbol;
    if (!instruction->has_target || !binary_symbol_at(tracer->binary, instruction->target, &symbol))
        return;
    const char *name = mark_cold(tracer->assembler, shown_name(tracer->assembler, symbol.name), symbol.name);
    instruction->target_name =
        instruction->target == symbol.start
            ? name
            : assembler_format(tracer->assembler, "%s+0x%" PRIx64, name, instruction->target - symbol.start);
}

/* A profile that came with lines can expose a rebuilt binary, even without a build id. */
static bool lines_disagree(struct tracer *tracer, struct spots spots)
{
    binary_frames *frames = &tracer->assembler->frames;
    size_t compared = 0, agreeing = 0;
    for (const struct spot *spot = spots.items; spot < vec_end(&spots); spot++) {
        const int32_t line = site_frame(spot->site)->line;
        binary_frames_at(tracer->binary, spot->address, true, frames);
        if (line <= 0 || !frames->count || frames->items->line <= 0 || spot->site->is_return)
            continue;
        size_t at = 0;
        while (at < frames->count && frames->items[at].line != line)
            at++;
        compared++;
        agreeing += at < frames->count;
    }
    return 2 * agreeing < compared;
}

/* Returns whether the profile has the function only as inlined here. */
static bool learn_names(struct tracer *tracer, struct spots spots)
{
    bool only_inlined = true;
    for (const struct spot *spot = spots.items; spot < vec_end(&spots); spot++) {
        const struct profile *profile = spot->site->profile;
        const struct frame *frame = site_frame(spot->site);
        only_inlined &= spot->site->frame + 1 < profile->frame_starts.items[frame->location + 1];
        if (frame->function != NONE)
            intern_add_text(&tracer->own_names,
                            profile_text(profile, profile->functions.items[frame->function].system_name));
    }
    return only_inlined;
}

void part_trace_origins(struct assembler *assembler, struct assembled_function *function,
                        struct code_part *part, struct spots spots)
{
    struct tracer tracer = {assembler, function, spots.items->binary};
    const char *symbol = spots.items->symbol.name;
    part->symbol = symbol ? mark_cold(assembler, keep_demangled(assembler, symbol, DETAIL_FULL), symbol) : "";
    part->is_host = learn_names(&tracer, spots);
    if (lines_disagree(&tracer, spots))
        function->warning = assembler_format(assembler,
                                             "%s has other lines at these addresses than the profile, so it "
                                             "may be another build. Give the one that ran.",
                                             part->binary);
    size_t kept = 0;
    for (size_t i = 0; i < part->instructions.count && !task_cancelled(assembler->task); i++) {
        struct instruction instruction = part->instructions.items[i];
        if (trace(&tracer, &instruction) || !part->is_host || instruction.group != NONE) {
            name_target(&tracer, &instruction);
            part->instructions.items[kept++] = instruction;
        }
    }
    part->instructions.count = kept;
    intern_free(&tracer.own_names);
}
