#include <inttypes.h>

#include "ptui/base/path.h"
#include "ptui/workspace/annotate/assembly.h"
#include "writers.h"

static void write_origin(FILE *out, const struct code_origin *origin, bool is_inlined)
{
    struct buffer text = {0};
    buffer_format(&text, "%22s; ", "");
    if (is_inlined)
        buffer_format(&text, "  inlined %s ", origin->function);
    if (origin->line)
        buffer_format(&text, "%s:%" PRId32, path_base(origin->file), origin->line);
    else
        buffer_add(&text, "(no line)");
    if (origin->source) {
        const char *line = source_line(origin->source, origin->line);
        buffer_format(&text, "  %s", line + strspn(line, " \t"));
    }
    for (char *tab = text.bytes; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    text_line(out, "", text.bytes);
    buffer_free(&text);
}

static void write_text_row(const struct report *report, const struct assembly_row *row)
{
    const struct instruction *instruction = row->instruction;
    struct buffer text = {0};
    if (row->kind == ROW_PART && (row->function->parts.count > 1 || row->part->is_host)) {
        buffer_format(&text, "%s%s", row->part->is_host ? "inlined into " : "in ",
                      *row->part->symbol ? row->part->symbol : "code without a name");
        fprintf(report->out, "%22s", "");
        text_line(report->out, "; ==== ", text.bytes);
    } else if (row->kind == ROW_GAP) {
        fprintf(report->out, "%22s; ...\n", "");
    } else if (row->kind == ROW_SOURCE || row->kind == ROW_INLINED) {
        write_origin(report->out, row->kind == ROW_SOURCE ? &instruction->own : &instruction->innermost,
                     row->kind == ROW_INLINED);
    } else if (row->kind == ROW_INSTRUCTION) {
        /* Each part starts with a row of its own, so there is one before this. */
        if (row[-1].instruction->is_inlined && !instruction->is_inlined)
            write_origin(report->out, &instruction->own, false);
        text_line_cost(report, instruction->figures);
        fprintf(report->out, "%10" PRIx64, instruction->address);
        instruction_describe(&text, instruction);
        text_line(report->out, ": ", text.bytes);
    }
    buffer_free(&text);
}

static void write_text(const struct report *report, const struct assembly *assembly)
{
    FILE *out = report->out;
    text_listing_total(report);
    size_t row = 0;
    for (size_t i = 0; i < assembly->functions.count; i++) {
        const struct assembled_function *function = &assembly->functions.items[i];
        text_routine(report, function->routine, "", &function->figures);
        if (function->warning)
            text_line(out, " Warning: ", function->warning);
        if (function->overlaps)
            fputs(" Note: the instructions add up to more than the function's cum, as recursion puts several "
                  "in one stack.\n",
                  out);
        if (function->trouble) {
            text_line_cost(report, &function->unplaced);
            text_line(out, "not shown. ", function->trouble);
        }
        for (; row < assembly->rows.count && assembly->rows.items[row].function == function; row++)
            write_text_row(report, &assembly->rows.items[row]);
    }
}

static void write_json_instruction(struct json *json, const struct report *report,
                                   const struct code_part *part, const struct instruction *instruction)
{
    const struct code_origin *origin = &instruction->innermost;
    struct buffer text = {0};
    json_begin_object(json, NULL);
    buffer_format(&text, "0x%" PRIx64, instruction->address);
    json_text(json, "address", text.bytes);
    buffer_cut(&text, 0);
    instruction_describe(&text, instruction);
    json_text(json, "text", text.bytes);
    json_text(json, "file", *origin->file ? origin->file : NULL);
    json_optional_integer(json, "line", origin->line, origin->line);
    json_figures(json, report, instruction->figures ? instruction->figures : &(struct figures){0});
    json_integer(json, "size", instruction->size);
    json_text(json, "symbol", *part->symbol ? part->symbol : NULL);
    json_text(json, "inlined", instruction->is_inlined ? origin->function : NULL);
    json_end_object(json);
    buffer_free(&text);
}

static void write_json(const struct report *report, const struct assembly *assembly)
{
    struct json json = json_begin_report(report);
    json_begin_array(&json, "functions");
    for (size_t index = 0; index < assembly->functions.count; index++) {
        const struct assembled_function *function = &assembly->functions.items[index];
        json_begin_object(&json, NULL);
        json_text(&json, "name", function->routine->name);
        json_figures(&json, report, &function->figures);
        json_text(&json, "warning", function->trouble ? function->trouble : function->warning);
        json_begin_array(&json, "instructions");
        for (size_t p = 0; p < function->parts.count; p++) {
            const struct code_part *part = &function->parts.items[p];
            for (size_t i = 0; i < part->instructions.count; i++)
                write_json_instruction(&json, report, part, &part->instructions.items[i]);
        }
        json_end_array(&json);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_document(&json);
}

static bool check_has_code(const struct report *report, const struct assembly *assembly, struct error *error)
{
    if (!assembly->functions.count)
        return report_no_match(report, error);
    return assembly->rows.count || error_set(error, "%s: %s", result_summary(report->result)->subject->name,
                                             assembly->functions.items->trouble);
}

bool disasm_report(const struct report *report, struct error *error)
{
    const struct listing_scope scope = {.names = regex_compile(report->options.argument, error),
                                        .unnamed = true};
    if (!scope.names)
        return false;
    struct assembly *assembly = session_disassemble(report->session, report->result, &scope, NULL);
    const bool ok = regex_check(scope.names, error) && check_has_code(report, assembly, error);
    if (ok)
        (report->options.json ? write_json : write_text)(report, assembly);
    assembly_free(assembly);
    regex_free(scope.names);
    return ok;
}
