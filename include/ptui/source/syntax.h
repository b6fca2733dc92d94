/* Syntax colouring: a lexer that knows comments, strings, numbers and reserved words. */
#ifndef PTUI_SOURCE_SYNTAX_H
#define PTUI_SOURCE_SYNTAX_H

#include <stdbool.h>
#include <stdint.h>

enum token { TOKEN_PLAIN, TOKEN_KEYWORD, TOKEN_TYPE, TOKEN_STRING, TOKEN_NUMBER, TOKEN_COMMENT };

/* Sets one token for each byte of `text`, in the language that the path's extension tells.
 * For an unknown language `tokens` is left as it is. */
void syntax_colour(const char *path, const char *text, uint8_t *tokens);

static inline bool syntax_is_word_byte(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           byte == '_';
}

#endif
