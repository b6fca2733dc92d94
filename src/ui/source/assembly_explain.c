/* An instruction's figures in plain words. */
#include <inttypes.h>

#include "ptui/base/path.h"
#include "ui/widgets/explain.h"
#include "ui/widgets/widgets.h"
#include "view.h"

static void explain_flow(struct buffer *out, const struct assembly_row *row)
{
    const struct instruction *instruction = row->instruction;
    if (!instruction->is_known)
        buffer_add(out, " The disassembler does not know it, so it shows as bytes.");
    else if (assembly_jumps_within(row))
        buffer_format(out, " It %s %s. Enter follows it, Esc returns.",
                      instruction->is_conditional ? "may jump" : "jumps",
                      instruction->target > instruction->address ? "ahead" : "back, as in a loop");
    else if (instruction->is_call)
        buffer_add(out, instruction->figures ? "" : " No sample was taken during this call either.");
    else if (instruction->is_jump)
        buffer_format(out, " It %s %s.", instruction->is_conditional ? "may jump" : "jumps",
                      instruction->has_target ? "out of this piece of code"
                                              : "to an address that is worked out as the program runs");
    else if (!instruction->figures)
        buffer_add(out, " ] goes to the next hot one.");
}

static void explain_instruction(struct buffer *out, const struct result *result,
                                const struct assembly_row *row)
{
    const struct summary *summary = result_summary(result);
    const struct instruction *instruction = row->instruction;
    const struct figures *figures = instruction->figures;
    const bool is_plain = !summary->comparing && !summary->query.mean;
    if (!figures) {
        buffer_add(out, "No sample landed on this instruction.");
    } else if (is_plain && instruction->callee && figures_below(figures)) {
        buffer_format(out, "%s (cum) went through this call%s to ",
                      result_in_words(result, figures->cum).text,
                      instruction->has_target ? "" : ", most often");
        add_short_name(out, instruction->callee->name);
        buffer_add(out, ". Enter goes there.");
        return;
    } else if (is_plain && !instruction->is_call && (!figures_below(figures) || instruction->is_inlined)) {
        buffer_format(out, "%s landed here", result_in_words(result, figures->cum).text);
        if (figures_below(figures)) {
            buffer_add(out, ", which is the flat of the inlined ");
            add_short_name(out, instruction->innermost.function);
        }
        buffer_add(out, ".");
        if (!figures_below(figures))
            explain_samples(out, result, figures);
        if (summary->meaning == MEANS_CPU && instruction->is_known) {
            buffer_add(
                out, " A sample often lands just after the slow instruction, so look at the one before too.");
            return;
        }
    } else {
        explain_figures(out, result, "This instruction", figures);
    }
    explain_flow(out, row);
}

static void explain_part(struct buffer *out, const struct assembly_row *row)
{
    if (row->part->is_host)
        buffer_add(
            out,
            "The compiler copied the function into this caller. Only the copy's instructions are listed.");
    else if (!*row->part->symbol)
        buffer_add(out, "The binary has no name for this code, so only a stretch from the sampled addresses "
                        "on is listed.");
    else if (row->function->parts.count > 1)
        buffer_format(out,
                      "One of %zu pieces of code with this name: overloads, templates, inlined copies or "
                      "rarely run parts.",
                      row->function->parts.count);
    else
        buffer_add(out, "The function's machine code starts here. ] goes to the next hot instruction.");
}

void assembly_explain(const struct ui *ui, struct buffer *out)
{
    const struct assembly_row *row = assembly_cursor_row(&ui->source->code);
    if (!row) {
        buffer_add(out, "Press a for the source.");
    } else if (row->kind == ROW_INSTRUCTION) {
        explain_instruction(out, ui->source->code.assembly->result, row);
    } else if (row->kind == ROW_PART) {
        explain_part(out, row);
    } else if (row->kind == ROW_GAP) {
        buffer_add(out, "The caller's own instructions are left out here.");
    } else if (row->kind == ROW_INLINED) {
        buffer_add(out, "The compiler put the code of ");
        add_short_name(out, row->instruction->innermost.function);
        buffer_add(out, " here in place of a call, so its cost counts as cum. Enter goes there.");
    } else if (row->instruction->own.line) {
        buffer_format(out,
                      "The instructions below come from %s:%" PRId32
                      ". The compiler may spread a line over several places; a shows its total.",
                      path_base(row->instruction->own.file), row->instruction->own.line);
    } else {
        buffer_add(out, "The compiler gave no source line for the instructions below.");
    }
}
