#include "ptui/source/syntax.h"

#include <stdio.h>

#include "languages.h"
#include "ptui/base/text.h"
#include "ptui/base/utf8.h"

enum { LONGEST_DELIMITER = 16 };

enum quoting { ESCAPES = 1, SPANS_LINES = 2 };

struct lexeme {
    enum token token;
    const char *end;
};

static const char *skip_quoted(const char *at, const char *closer, unsigned quoting)
{
    for (; *at && (*at != '\n' || quoting & SPANS_LINES); at++) {
        if (*at == *closer && text_starts(at, closer))
            return at + strlen(closer);
        if (*at == '\\' && at[1] && quoting & ESCAPES)
            at++;
    }
    return at;
}

static const char *skip_block_comment(const char *at, bool nests)
{
    for (int depth = 1; *at && depth > 0;) {
        const int change = text_starts(at, "*/") ? -1 : nests && text_starts(at, "/*");
        depth += change;
        at += change ? 2 : 1;
    }
    return at;
}

static const char *skip_word(const char *at)
{
    while (syntax_is_word_byte(*at) || (unsigned char)*at >= 0x80)
        at++;
    return at;
}

/* Returns the end of the raw string whose prefix is the word from `start` to `at`, or NULL. */
static const char *skip_raw_string(unsigned traits, const char *start, const char *at)
{
    char closer[LONGEST_DELIMITER + 3] = {0};
    if (traits & HASHED_STRINGS && text_among("r br cr", start, (size_t)(at - start))) {
        const size_t hashes = strspn(at, "#");
        if (at[hashes] != '"' || hashes > LONGEST_DELIMITER)
            return NULL;
        closer[0] = '"';
        memset(closer + 1, '#', hashes);
        return skip_quoted(at + hashes + 1, closer, SPANS_LINES);
    }
    if (traits & DELIMITED_STRINGS && *at == '"' &&
        text_among("R LR uR UR u8R", start, (size_t)(at - start))) {
        const size_t length = strcspn(at + 1, "(\"\n");
        if (at[1 + length] != '(' || length > LONGEST_DELIMITER)
            return NULL;
        snprintf(closer, sizeof closer, ")%.*s\"", (int)length, at + 1);
        return skip_quoted(at + length + 2, closer, SPANS_LINES);
    }
    return NULL;
}

static struct lexeme scan_word(const struct language *language, const char *start)
{
    const char *end = skip_word(start);
    if (*start >= '0' && *start <= '9') {
        while ((*end == '.' || *end == '\'') && end[1] >= '0' && end[1] <= '9')
            end = skip_word(end + 1);
        return (struct lexeme){TOKEN_NUMBER, end};
    }
    const char *string_end = skip_raw_string(language->traits, start, end);
    if (string_end)
        return (struct lexeme){TOKEN_STRING, string_end};
    const size_t length = (size_t)(end - start);
    if (text_among(language->keywords, start, length))
        return (struct lexeme){TOKEN_KEYWORD, end};
    return (struct lexeme){text_among(language->types, start, length) ? TOKEN_TYPE : TOKEN_PLAIN, end};
}

static struct lexeme scan_quote(unsigned traits, const char *at)
{
    const char quote[] = {*at, '\0'}, triple[] = {*at, *at, *at, '\0'};
    if (*at == '`' && !(traits & (RAW_BACKTICKS | TEMPLATE_BACKTICKS)))
        return (struct lexeme){TOKEN_PLAIN, at + 1};
    if (*at == '`')
        return (struct lexeme){
            TOKEN_STRING, skip_quoted(at + 1, quote, SPANS_LINES | (traits & RAW_BACKTICKS ? 0 : ESCAPES))};
    if (traits & TRIPLE_QUOTES && text_starts(at, triple))
        return (struct lexeme){TOKEN_STRING, skip_quoted(at + 3, triple, ESCAPES | SPANS_LINES)};
    if (*at == '\'' && traits & LIFETIMES && at[1] && at[1] != '\\') {
        const char *after = at + 1;
        utf8_next(&after);
        if (*after != '\'')
            return (struct lexeme){TOKEN_TYPE, skip_word(at + 1)};
    }
    return (struct lexeme){TOKEN_STRING,
                           skip_quoted(at + 1, quote, ESCAPES | (traits & HASHED_STRINGS ? SPANS_LINES : 0))};
}

/* `previous` is the last byte of code before `at` on its line, or a line feed. */
static struct lexeme scan(const struct language *language, const char *at, char previous)
{
    const unsigned traits = language->traits;
    if ((traits & SLASH_COMMENTS && at[0] == '/' && at[1] == '/') || (traits & HASH_COMMENTS && *at == '#'))
        return (struct lexeme){TOKEN_COMMENT, strchrnul(at, '\n')};
    if (traits & SLASH_COMMENTS && at[0] == '/' && at[1] == '*')
        return (struct lexeme){TOKEN_COMMENT, skip_block_comment(at + 2, traits & NESTED_COMMENTS)};
    if (traits & REGEX_LITERALS && *at == '/' && strchr("(,=:[!&|?{;", previous))
        return (struct lexeme){TOKEN_STRING, skip_quoted(at + 1, "/", ESCAPES)};
    if (traits & DIRECTIVES && *at == '#' && previous == '\n')
        return (struct lexeme){TOKEN_KEYWORD, skip_word(at + 1 + strspn(at + 1, " \t"))};
    if (strchr("\"'`", *at))
        return scan_quote(traits, at);
    return skip_word(at) != at ? scan_word(language, at) : (struct lexeme){TOKEN_PLAIN, at + 1};
}

void syntax_colour(const char *path, const char *text, uint8_t *tokens)
{
    const struct language *language = language_of(path);
    char previous = '\n';
    for (const char *at = text; language && *at;) {
        const struct lexeme lexeme = scan(language, at, previous);
        memset(tokens + (at - text), (int)lexeme.token, (size_t)(lexeme.end - at));
        if (*at != ' ' && *at != '\t')
            previous = lexeme.end[-1];
        at = lexeme.end;
    }
}
