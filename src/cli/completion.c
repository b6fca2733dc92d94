#include "completion.h"

#include "ptui/base/text.h"
#include "ptui/cli/options.h"

/* A report or an option that the help lists. */
struct entry {
    const char *name, *value, *help;
    bool needs_value;
};

typedef VEC(struct entry) entry_vec;

static void add_table(entry_vec *entries, struct option_table table)
{
    for (const struct option *option = table.options; option < table.options + table.count; option++)
        if (option->help)
            vec_push(entries,
                     (struct entry){option->name, option->value, option->help, option_needs_value(option)});
}

static entry_vec list_entries(void)
{
    entry_vec entries = {0};
    for (size_t i = 0; report_kind_at(i); i++) {
        const struct report_kind *kind = report_kind_at(i);
        if (kind->help)
            vec_push(&entries, (struct entry){kind->name, kind->value, kind->help,
                                              kind->argument == ARGUMENT_REQUIRED});
    }
    add_table(&entries, query_options());
    add_table(&entries, command_options());
    return entries;
}

static bool takes_file(const struct entry *entry)
{
    return entry->value && text_is_one_of(entry->value, "FILE PATH");
}

static bool takes_directory(const struct entry *entry)
{
    return entry->value && text_is_one_of(entry->value, "DIR DIRS");
}

/* Returns the usual values, between spaces. */
static const char *choices_of(const struct entry *entry)
{
    static const char *const choices[][2] = {
        {"completion", "bash zsh fish"},
        {"live_view", "latest sum change"},
        {"record", "cpu wait heap"},
        {"recorder", "native go py-spy cprofile tracemalloc node jfr gperftools heaptrack"},
        {"symbolize", "none fastlocal force"},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (text_equal(entry->name, choices[i][0]))
            return choices[i][1];
    return "";
}

/* Writes text that stands between single quotes, with a backslash before each of `special`. */
static void print_quoted(FILE *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

/* bash splits --name=value into three words. With no reply, it completes file names itself. */
static void print_bash(FILE *out, const entry_vec *entries)
{
    fputs("# bash completion for ptui\n"
          "_ptui() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} dashes=-- choices\n"
          "    if [[ $word == = ]]; then\n"
          "        word=\n"
          "    elif [[ $option == = ]]; then\n"
          "        option=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    fi\n"
          "    COMPREPLY=()\n"
          "    case ${option/#--/-} in\n",
          out);
    for (const struct entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        if (takes_file(entry))
            fprintf(out, "    -%s) return ;;\n", entry->name);
        else if (takes_directory(entry))
            fprintf(out, "    -%s) compopt +o default -o dirnames; return ;;\n", entry->name);
        else if (entry->needs_value)
            fprintf(out, "    -%s) choices='%s' ;;\n", entry->name, choices_of(entry));
    }
    fputs("    *)\n"
          "        [[ $word == -* ]] || return 0\n"
          "        [[ $word == - || $word == --* ]] || dashes=-\n"
          "        choices=\"",
          out);
    for (const struct entry *entry = entries->items; entry < entries->items + entries->count; entry++)
        fprintf(out, "\n            ${dashes}%s%s", entry->name, entry->needs_value ? "=" : "");
    fputs("\"\n"
          "        ;;\n"
          "    esac\n"
          "    compopt +o default\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
          "    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace\n"
          "}\n"
          "complete -o default -F _ptui ptui\n",
          out);
}

static void print_zsh(FILE *out, const entry_vec *entries)
{
    fputs("#compdef ptui\n"
          "local dashes=--\n"
          "[[ $PREFIX == -[^-]* || $PREFIX != -* && $words[CURRENT-1] == -[^-]* ]] && dashes=-\n"
          "_arguments -S \\\n",
          out);
    for (const struct entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        fprintf(out, "    '*'$dashes'%s%s[", entry->name,
                entry->needs_value ? "="
                : entry->value     ? "=-"
                                   : "");
        print_quoted(out, entry->help, "[]:\\");
        fputc(']', out);
        if (entry->value)
            fprintf(out, "%s%s:", entry->needs_value ? ":" : "::", entry->value);
        if (*choices_of(entry))
            fprintf(out, "(%s)", choices_of(entry));
        else if (entry->value)
            fputs(takes_file(entry) ? "_files" : takes_directory(entry) ? "_dir_list" : " ", out);
        fputs("' \\\n", out);
    }
    fputs("    '*:profile:_files'\n", out);
}

static void print_fish(FILE *out, const entry_vec *entries)
{
    fputs("# fish completion for ptui\n", out);
    for (const struct entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        fprintf(out, "complete -c ptui -l %s", entry->name);
        if (takes_file(entry))
            fputs(" -r", out);
        else if (entry->needs_value)
            fprintf(out, " -x -a '%s'",
                    takes_directory(entry) ? "(__fish_complete_directories)" : choices_of(entry));
        fputs(" -d '", out);
        print_quoted(out, entry->help, "\\");
        fputs("'\n", out);
    }
}

bool completion_print(const char *shell, FILE *out, struct error *error)
{
    static const struct {
        const char *name;
        void (*print)(FILE *out, const entry_vec *entries);
    } shells[] = {{"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        if (!text_equal(shell, shells[i].name))
            continue;
        entry_vec entries = list_entries();
        shells[i].print(out, &entries);
        vec_free(&entries);
        return true;
    }
    return error_usage(error, "completion: %s is unknown; choose bash, zsh or fish", shell);
}
