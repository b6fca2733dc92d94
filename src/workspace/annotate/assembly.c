/* Putting each sampled address on its instruction, and the instructions in rows. */
#include "ptui/workspace/annotate/assembly.h"

#include <inttypes.h>

#include "assembler.h"
#include "ptui/analysis/views/proportions.h"

static void decode_part(struct assembler *assembler, struct code_part *part, struct spots spots,
                        struct code_range range)
{
    VEC(uint64_t) boundaries = {0};
    for (size_t i = 0; i < spots.count; i++)
        if (!spots.items[i].site->is_return)
            vec_push(&boundaries, spots.items[i].address);
    range.boundaries = boundaries.items;
    range.boundary_count = boundaries.count;
    machine_code code = disassemble(assembler_open(assembler, spots.items->binary).disassembler, range,
                                    &assembler->assembly->strings);
    for (size_t i = 0; i < code.count; i++) {
        const struct machine_instruction *decoded = &code.items[i];
        vec_push(&part->instructions, (struct instruction){.address = decoded->address,
                                                           .size = decoded->size,
                                                           .mnemonic = decoded->mnemonic,
                                                           .operands = decoded->operands,
                                                           .is_known = decoded->is_known,
                                                           .is_call = decoded->is_call,
                                                           .is_jump = decoded->is_jump,
                                                           .is_conditional = decoded->is_conditional,
                                                           .has_target = decoded->has_target,
                                                           .target = decoded->target,
                                                           .group = NONE});
    }
    vec_free(&code);
    vec_free(&boundaries);
}

/* Returns the last instruction that starts at or before `address`. */
static struct instruction *instruction_at(const struct code_part *part, uint64_t address)
{
    size_t low = 0, high = part->instructions.count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (part->instructions.items[middle].address <= address)
            low = middle;
        else
            high = middle;
    }
    return &part->instructions.items[low];
}

static bool follows_call(const struct code_part *part, const struct spot *spot, const struct instruction *at)
{
    return spot->site->is_return && at->address == spot->address && at > part->instructions.items &&
           at[-1].is_call;
}

/* Producers record a call as its return address, as that minus one, or as its start. Between two calls the
 * first and the last look alike, so the other addresses decide. */
static void place_spots(struct assembler *assembler, struct code_part *part, struct spots spots)
{
    size_t starts = 0, returns = 0;
    for (const struct spot *spot = spots.items; spot < vec_end(&spots); spot++) {
        const struct instruction *at = instruction_at(part, spot->address);
        starts += spot->site->is_return && at->is_call && at->address == spot->address &&
                  !follows_call(part, spot, at);
        returns += !at->is_call && follows_call(part, spot, at);
    }
    for (const struct spot *spot = spots.items; spot < vec_end(&spots); spot++) {
        struct instruction *at = instruction_at(part, spot->address);
        if (follows_call(part, spot, at) && (!at->is_call || returns >= starts))
            at--;
        if (at->group == NONE)
            at->group = assembler->group_count++;
        spot->site->groups[SITE_INSTRUCTION] = at->group;
    }
}

static void add_function(struct assembler *assembler, struct spots spots)
{
    struct assembled_function function = {.routine = spots.items->site->routine,
                                          .group = assembler->group_count};
    const uint32_t unplaced = function.group + 1;
    assembler->group_count += 2;
    while (spots.count && !task_cancelled(assembler->task)) {
        struct code_range range;
        const struct spots taken = spots_take_part(&spots, &range);
        struct code_part part = {.bias = taken.items->bias, .group = assembler->group_count++};
        if (taken.items->binary) {
            part.binary = assembler_format(assembler, "%s", binary_facts(taken.items->binary)->path);
            decode_part(assembler, &part, taken, range);
        }
        if (part.instructions.count) {
            place_spots(assembler, &part, taken);
            part_trace_origins(assembler, &function, &part, taken);
            vec_push(&function.parts, part);
        } else if (!function.trouble) {
            function.trouble =
                taken.items->trouble ? taken.items->trouble : "The binary is cut short. Give a whole copy.";
        }
        for (size_t i = 0; i < taken.count; i++) {
            taken.items[i].site->groups[SITE_SYMBOL] = part.instructions.count ? part.group : unplaced;
            taken.items[i].site->groups[SITE_FUNCTION] = function.group;
        }
    }
    vec_push(&assembler->assembly->functions, function);
}

static int compare_parts(const void *first, const void *second, void *context)
{
    (void)context;
    const struct code_part *a = first, *b = second;
    int order = figures_order_by_cum(&a->figures, &b->figures);
    order = order ? order : strcmp(a->binary, b->binary);
    return order ? order : ORDER(a->group, b->group);
}

static int compare_functions(const void *first, const void *second, void *context)
{
    (void)context;
    const struct assembled_function *a = first, *b = second;
    const int order = figures_order_by_cum(&a->figures, &b->figures);
    return order ? order : ORDER(a->group, b->group);
}

static void take_figures(struct assembled_function *function, const struct site_group *groups)
{
    function->figures = groups[function->group].figures;
    function->unplaced = groups[function->group + 1].figures;
    VEC(const struct figures *) sampled = {0};
    for (size_t index = 0; index < function->parts.count; index++) {
        struct code_part *part = &function->parts.items[index];
        part->figures = groups[part->group].figures;
        for (size_t i = 0; i < part->instructions.count; i++) {
            struct instruction *instruction = &part->instructions.items[i];
            if (instruction->group != NONE) {
                instruction->figures = &groups[instruction->group].figures;
                vec_push(&sampled, instruction->figures);
                instruction->callee = instruction->is_call ? groups[instruction->group].callee : NULL;
            }
        }
    }
    function->overlaps = figures_overlap(sampled.items, sampled.count, &function->figures);
    vec_free(&sampled);
    vec_sort(&function->parts, compare_parts, NULL);
}

static bool is_same_line(const struct code_origin *a, const struct code_origin *b)
{
    return a->line == b->line && a->file == b->file && a->function == b->function;
}

static void add_rows(struct assembly *assembly, const struct assembled_function *function,
                     const struct code_part *part)
{
    for (size_t i = 0; i < part->instructions.count; i++) {
        const struct instruction *at = &part->instructions.items[i];
        const bool after_gap = i > 0 && at[-1].address + at[-1].size != at->address;
        const bool new_line = i == 0 || !is_same_line(&at[-1].own, &at->own);
        const bool shown[] = {[ROW_PART] = i == 0,
                              [ROW_GAP] = after_gap,
                              [ROW_SOURCE] = new_line && (at->own.line || i > 0),
                              [ROW_INLINED] =
                                  at->is_inlined && (new_line || !at[-1].is_inlined ||
                                                     !is_same_line(&at[-1].innermost, &at->innermost)),
                              [ROW_INSTRUCTION] = true};
        for (enum assembly_row_kind kind = 0; kind < COUNT_OF(shown); kind++)
            if (shown[kind])
                vec_push(&assembly->rows, (struct assembly_row){kind, function, part, at});
    }
}

static void release_assembler(struct assembler *assembler)
{
    for (size_t i = 0; i < assembler->binaries.count; i++)
        disassembler_close(assembler->binaries.items[i].disassembler);
    vec_free(&assembler->binaries);
    vec_free(&assembler->frames);
    idmap_free(&assembler->source_of_file);
    idmap_free(&assembler->name_of_symbol);
    buffer_free(&assembler->text);
    listing_free(&assembler->listing);
}

struct assembly *assembly_create(struct assembly_inputs inputs, struct result *result,
                                 const struct listing_scope *scope, const struct task *task)
{
    struct assembly *assembly = memory_zeroed(1, sizeof *assembly);
    assembly->result = result_retain(result);
    assembly->capture = capture_retain(inputs.capture);
    struct assembler assembler = {assembly, inputs.finder, inputs.intel_syntax, task,
                                  listing_build(result, scope, task)};
    struct sites sites = sites_find(result, scope, task);
    const struct spots spots = spots_locate(&assembler, &sites);
    for (struct spots left = spots; left.count && !task_cancelled(task);)
        add_function(&assembler, spots_take_function(&left));
    assembly->groups = sites_add_up(&sites, assembler.group_count, task);
    for (size_t i = 0; i < assembly->functions.count; i++)
        take_figures(&assembly->functions.items[i], assembly->groups);
    vec_sort(&assembly->functions, compare_functions, NULL);
    for (size_t i = 0; i < assembly->functions.count; i++) {
        const struct assembled_function *function = &assembly->functions.items[i];
        for (size_t part = 0; part < function->parts.count; part++)
            add_rows(assembly, function, &function->parts.items[part]);
    }
    free(spots.items);
    sites_free(&sites);
    release_assembler(&assembler);
    return assembly;
}

bool assembly_jumps_within(const struct assembly_row *row)
{
    const struct instruction *jump = row->instruction, *target = instruction_at(row->part, jump->target);
    return jump->is_jump && jump->has_target && jump->target - target->address < target->size;
}

uint32_t assembly_target_row(const struct assembly *assembly, const struct assembly_row *from)
{
    for (uint32_t i = 0; i < assembly->rows.count && from->instruction->has_target; i++) {
        const struct assembly_row *row = &assembly->rows.items[i];
        if (row->kind == ROW_INSTRUCTION && row->function == from->function &&
            row->part->binary == from->part->binary &&
            from->instruction->target - row->instruction->address < row->instruction->size)
            return i;
    }
    return NONE;
}

bool assembly_is_hot(const struct assembly_row *row)
{
    const struct figures *figures = row->instruction->figures;
    return row->kind == ROW_INSTRUCTION && figures && figures_are_notable(figures, &row->function->figures);
}

void instruction_describe(struct buffer *out, const struct instruction *instruction)
{
    buffer_format(out, "%s%s%s", instruction->mnemonic, *instruction->operands ? " " : "",
                  instruction->operands);
    if (instruction->has_target)
        buffer_format(out, " %" PRIx64, instruction->target);
    if (instruction->target_name)
        buffer_format(out, " <%s>", instruction->target_name);
}

void assembly_free(struct assembly *assembly)
{
    if (!assembly)
        return;
    for (size_t i = 0; i < assembly->functions.count; i++) {
        struct assembled_function *function = &assembly->functions.items[i];
        for (size_t part = 0; part < function->parts.count; part++)
            vec_free(&function->parts.items[part].instructions);
        vec_free(&function->parts);
    }
    for (size_t i = 0; i < assembly->sources.count; i++)
        block_source_free(&assembly->sources.items[i]);
    vec_free(&assembly->sources);
    vec_free(&assembly->functions);
    vec_free(&assembly->rows);
    free(assembly->groups);
    intern_free(&assembly->strings);
    result_release(assembly->result);
    capture_release(assembly->capture);
    free(assembly);
}
