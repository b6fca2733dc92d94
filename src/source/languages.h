/* What the lexer needs to know of each language. */
#ifndef PTUI_SRC_SOURCE_LANGUAGES_H
#define PTUI_SRC_SOURCE_LANGUAGES_H

enum language_trait {
    SLASH_COMMENTS = 1 << 0,
    HASH_COMMENTS = 1 << 1,
    NESTED_COMMENTS = 1 << 2,
    DIRECTIVES = 1 << 3,
    TRIPLE_QUOTES = 1 << 4,
    RAW_BACKTICKS = 1 << 5,
    TEMPLATE_BACKTICKS = 1 << 6,
    LIFETIMES = 1 << 7,         /* a single quote need not open anything */
    HASHED_STRINGS = 1 << 8,    /* r#"..."#, and strings that span lines */
    DELIMITED_STRINGS = 1 << 9, /* R"x(...)x" */
    REGEX_LITERALS = 1 << 10,
};

struct language {
    const char *extensions, *keywords, *types; /* words between spaces */
    unsigned traits;
};

/* Returns the language of the file, or NULL. */
const struct language *language_of(const char *path);

#endif
