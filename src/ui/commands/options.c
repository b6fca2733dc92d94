/* The : prompt, which sets any option by name. */
#include "commands.h"
#include "ptui/analysis/query/time_range.h"
#include "ptui/base/text.h"
#include "ptui/report/kinds.h"
#include "ui/source/pane.h"
#include "ui/state/prompt.h"
#include "ui/top/pane.h"

enum { MOST_CHOICES = 2000 };

static const char own_commands[] = "cum flat source_path= quit";

static void explain_unknown(struct ui *ui, const char *name)
{
    if (report_kind_named(name))
        ui_warn(ui, "%s is a report: run ptui --%s, or press w to save this pane.", name, name);
    else
        ui_warn(ui, "There is no option %s. Tab lists them.", name);
}

static void add_source_path(struct ui *ui, const char *typed)
{
    struct buffer directory = {0};
    prompt_expand_path(&directory, typed);
    session_record_source_path(ui->session, directory.bytes);
    buffer_free(&directory);
    source_pane_add_directory(ui, typed);
}

static void run_own_command(struct ui *ui, const char *name, const char *value)
{
    if (text_is_one_of(name, "cum flat"))
        top_pane_sort(ui, (struct top_sort){.key = *name == 'c' ? TOP_CUM : TOP_FLAT});
    else if (text_is_one_of(name, "q quit"))
        ui->request.kind = REQUEST_QUIT;
    else if (!option_is_named("source_path", name, strlen(name)))
        explain_unknown(ui, name);
    else if (value && *value)
        add_source_path(ui, value);
    else
        ui_warn(ui, "source_path needs a directory, as in source_path=~/src.");
}

static void run_command(struct ui *ui, const char *text)
{
    text += strspn(text, " -");
    const size_t length = strcspn(text, "= ");
    const char *rest = text + length + strspn(text + length, " ");
    const char *value = *rest == '=' ? rest + 1 + strspn(rest + 1, " ") : *rest ? rest : NULL;
    const struct option *option = option_find(query_options(), text, length);
    struct query query = ui->session->query;
    struct error error;
    if (option && query_set(&query, option, value, &error))
        session_set_query(ui->session, &query);
    else if (option)
        ui_warn(ui, "%s", error.message);
    else if (length)
        run_own_command(
            ui, intern_text(&ui->session->strings, intern_add(&ui->session->strings, text, length)), value);
}

struct completion {
    const char *typed;
    struct buffer choice; /* holds what precedes the value */
    size_t stem;
    struct intern suggested;
    struct arena *arena;
    text_vec *choices;
};

/* Suggests the choice that has been built, if it continues what was typed. */
static void suggest(struct completion *completion)
{
    const char *choice = buffer_text(&completion->choice);
    if (text_starts(choice, completion->typed) && completion->choices->count < MOST_CHOICES &&
        intern_add_text(&completion->suggested, choice) == completion->choices->count)
        vec_push(completion->choices, arena_text(completion->arena, choice));
    buffer_cut(&completion->choice, completion->stem);
}

static void suggest_text(struct completion *completion, const char *text, bool as_pattern)
{
    for (; *text; text++) {
        buffer_add(&completion->choice, as_pattern && strchr("\\+*?()|[]{}^$", *text) ? "\\" : "");
        buffer_add_bytes(&completion->choice, text, 1);
    }
    suggest(completion);
}

static void suggest_labels(struct completion *completion, const struct profile *profile, bool with_values)
{
    for (size_t i = 0; i < profile->labels.count; i++) {
        const struct label *label = &profile->labels.items[i];
        buffer_add(&completion->choice, profile_text(profile, label->key));
        buffer_add(&completion->choice, with_values ? "=" : "");
        const bool has_key = text_starts(completion->typed, completion->choice.bytes);
        suggest_text(completion, with_values && has_key ? profile_text(profile, label->text) : "", true);
    }
}

static void suggest_values(struct completion *completion, const struct ui *ui, const struct option *option)
{
    const struct profile *profile = result_summary(ui->result)->subject;
    if (text_equal(option->name, "sample_index")) {
        for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
            suggest_text(completion, profile_metric_type(profile, metric), false);
    } else if (text_equal(option->name, "base_time")) {
        suggest_text(completion, TIME_REST, false);
    } else if (text_starts(option->name, "tag") || text_equal(option->name, "lanes")) {
        suggest_labels(completion, profile, text_is_one_of(option->name, "tagfocus tagignore"));
    } else if (option->type == OPTION_PATTERN) {
        for (size_t i = 0; i < profile->functions.count; i++)
            suggest_text(completion, profile_text(profile, profile->functions.items[i].name), true);
    }
}

static void suggest_names(struct completion *completion)
{
    const struct option_table table = query_options();
    for (const struct option *option = table.options; option < table.options + table.count; option++) {
        buffer_format(&completion->choice, "%s%s", option->name, option_needs_value(option) ? "=" : "");
        suggest(completion);
    }
    struct buffer word = {0};
    for (const char *list = own_commands; text_next_item(&list, ' ', &word);)
        suggest_text(completion, word.bytes, false);
    buffer_free(&word);
}

static void complete_command(struct ui *ui, const char *text, struct arena *arena, text_vec *choices)
{
    struct completion completion = {.typed = text, .arena = arena, .choices = choices};
    const size_t length = strcspn(text, "= ");
    const struct option *option = option_find(query_options(), text, length);
    if (!text[length]) {
        suggest_names(&completion);
    } else if (option) {
        completion.stem = length + 1;
        buffer_add_bytes(&completion.choice, text, completion.stem);
        suggest_values(&completion, ui, option);
    }
    intern_free(&completion.suggested);
    buffer_free(&completion.choice);
}

static void describe_command(struct ui *ui, const char *text)
{
    const struct option *option = option_find(query_options(), text, strcspn(text, "= "));
    if (option)
        ui_say(ui, "%s: %s.%s", option->name, option->help,
               option->type == OPTION_SWITCH                     ? " =false turns it off."
               : option->type <= OPTION_PATTERN && option->value ? " An empty value clears it."
                                                                 : "");
    else
        ui_say(ui, "An option, such as focus=parse. Tab completes; ↑ recalls.");
}

void ui_begin_command(struct ui *ui)
{
    static const struct prompt_kind kind = {":", run_command, describe_command, NULL, complete_command};
    prompt_open(ui, &kind, "");
    describe_command(ui, "");
}
