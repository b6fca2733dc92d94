#include "state.h"
#include "ptui/analysis/views/idleness.h"
#include "ptui/base/text.h"
#include "ptui/profile/waiting.h"

const char *ui_keep(struct ui *ui, const char *text)
{
    return session_keep(ui->session, text);
}

PRINTF_LIKE(3, 0)
static void set_message(struct ui *ui, bool is_warning, const char *format, va_list arguments)
{
    buffer_cut(&ui->message, 0);
    buffer_vformat(&ui->message, format, arguments);
    ui->message_is_warning = is_warning;
}

void ui_say(struct ui *ui, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(ui, false, format, arguments);
    va_end(arguments);
}

void ui_warn(struct ui *ui, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(ui, true, format, arguments);
    va_end(arguments);
}

void ui_count_notes(struct ui *ui, const struct notes *notes)
{
    ui->warning_count = notes_count(notes, NOTE_WARNING);
    ui->note_count = ui->warning_count + notes_count(notes, NOTE_ADVICE);
}

void ui_add_pick(struct ui *ui, struct pick pick, const char *verb, const char *object)
{
    struct buffer description = {0};
    buffer_format(&description, "%s%s", verb, object);
    pick.description = description.bytes;
    if (!session_add_pick(ui->session, pick))
        ui_say(ui, "That filter is in force already.");
    buffer_free(&description);
}

const char *ui_choose_metric(struct ui *ui, struct query *query, uint32_t metric)
{
    const struct profile *profile = ui->session->capture->subject;
    const bool is_free = !query->filters.tagignore || text_equal(query->filters.tagignore, IDLE_THREADS_TAG);
    const bool hides_idle = is_free && idleness_buries(profile, metric);
    query->metric = session_metric_name(ui->session, metric);
    if (is_free)
        query->filters.tagignore = hides_idle ? IDLE_THREADS_TAG : NULL;
    query->mine &= !ui->charges_waits;
    ui->charges_waits = !query->mine && metric_has_waits(profile, metric) &&
                        intern_find_text(&profile->strings, WAITS_FOR_KEY) != NONE &&
                        (!ui->result || *result_summary(ui->result)->own_code);
    query->mine |= ui->charges_waits;
    ui->follows_verdict |= metric_has_waits(profile, metric);
    return hides_idle          ? " Waits count for your code, and idle threads are left out; U shows all."
           : ui->charges_waits ? " Waits count for your code; M shows the system's."
                               : "";
}
