#include "ptui/cli/options.h"

#include "config.h"
#include "ptui/base/extras.h"

enum { HELP_COLUMN = 24 };

static void print_entry(FILE *out, const char *name, const char *value, bool optional, const char *help)
{
    int width = fprintf(out, "  --%s", name);
    if (value)
        width += fprintf(out, optional ? "[=%s]" : "=%s", value);
    fprintf(out, "%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", help);
}

static void print_table(FILE *out, struct option_table table)
{
    for (const struct option *option = table.options; option < table.options + table.count; option++) {
        if (option->heading)
            fprintf(out, "\n%s:\n", option->heading);
        if (option->help)
            print_entry(out, option->name, option->value, !option_needs_value(option), option->help);
    }
}

void command_print_help(FILE *out)
{
    fputs("Usage: ptui [options] [binary] profile...\n"
          "       ptui --record [options] -- command [arguments]\n\n"
          "Explores a profile in the terminal; press ? there for the keys.\n"
          "A profile is a file, a URL, or - for standard input. Several are added up;\n"
          "@FILE stands for those that the file lists.\n\n"
          "Reports, in place of the screen:\n",
          out);
    for (size_t i = 0; report_kind_at(i); i++) {
        const struct report_kind *kind = report_kind_at(i);
        if (kind->help)
            print_entry(out, kind->name, kind->value, kind->argument == ARGUMENT_OPTIONAL, kind->help);
    }
    fputs("\nWhat to count:\n", out);
    print_table(out, query_options());
    print_table(out, command_options());
    fputs("\nOptions take one dash or two. See man ptui for how to read a profile.\n", out);
}

void command_print_version(FILE *out)
{
    fputs(PACKAGE_STRING "\nBuilt in:\n", out);
    for (enum extra extra = 0; extra < EXTRA_COUNT; extra++) {
        const struct extra_facts *facts = extra_facts(extra);
        fprintf(out, "  %-10s %-4s %s\n", facts->name, facts->is_built_in ? "yes" : "no", facts->category);
    }
}
