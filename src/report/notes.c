#include "ptui/workspace/notes/notes.h"
#include "ptui/workspace/notes/verdict.h"
#include "writers.h"

static struct notes all_notes(const struct report *report)
{
    return notes_gather_all(report->result, report->session->finder, NULL);
}

bool notes_as_text(const struct report *report, struct error *error)
{
    (void)error;
    struct notes notes = all_notes(report);
    text_header(report);
    fputc('\n', report->out);
    for (size_t i = 0; i < notes.list.count; i++) {
        const struct note *note = &notes.list.items[i];
        if (note->level == NOTE_SUMMARY)
            fprintf(report->out, "%-11s", note->title);
        else
            fprintf(report->out, "\n%s: %s [%s]\n  ", note->level == NOTE_WARNING ? "Warning" : "Note",
                    note->title, note->id);
        text_line(report->out, "", note->text);
    }
    if (!notes_count(&notes, NOTE_WARNING))
        fputs("\nNo warnings.\n", report->out);
    notes_free(&notes);
    return true;
}

static void write_json_notes(struct json *json, const struct report *report, const struct notes *notes,
                             bool of_summary)
{
    json_begin_array(json, of_summary ? "summary" : "notes");
    for (size_t i = 0; i < notes->list.count; i++) {
        const struct note *note = &notes->list.items[i];
        if ((note->level == NOTE_SUMMARY) != of_summary)
            continue;
        json_begin_object(json, NULL);
        json_text(json, "id", note->id);
        json_optional_integer(json, "value", result_divided(report->result, note->value), note->has_value);
        json_text(json, "text", note->text);
        if (note->evidence.view == EVIDENCE_TIME) {
            json_integer(json, "start_nanos", note->evidence.range.start);
            json_integer(json, "end_nanos", note->evidence.range.end);
        }
        if (!of_summary)
            json_bool(json, "warning", note->level == NOTE_WARNING);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_json_start(struct json *json, const struct verdict *verdict)
{
    if (!verdict->is_found) {
        json_text(json, "start", NULL);
        return;
    }
    json_begin_object(json, "start");
    json_text(json, "name", verdict->place.name);
    json_text(json, "file", *verdict->place.file ? verdict->place.file : NULL);
    json_optional_integer(json, "line", verdict->place.line, verdict->names_line);
    json_end_object(json);
}

static void write_json_verdict(struct json *json, const struct verdict *verdict)
{
    struct buffer text = {0};
    verdict_describe(&text, verdict, verdict->name, VERDICT_WITH_ADVICE);
    json_text(json, "verdict", buffer_text(&text));
    buffer_free(&text);
}

bool notes_as_json(const struct report *report, struct error *error)
{
    (void)error;
    const struct summary *summary = result_summary(report->result);
    struct notes notes = all_notes(report);
    struct json json = json_begin_report(report);
    json_optional_integer(&json, "samples", summary->samples, summary->counts_samples);
    json_text(&json, "own_code", *summary->own_code ? summary->own_code : NULL);
    write_json_notes(&json, report, &notes, true);
    write_json_notes(&json, report, &notes, false);
    write_json_start(&json, &notes.verdict);
    write_json_verdict(&json, &notes.verdict);
    json_end_document(&json);
    notes_free(&notes);
    return true;
}
