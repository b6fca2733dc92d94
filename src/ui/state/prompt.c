#include "prompt.h"

#include <glob.h>

enum { CHOICES_LISTED = 40 };

static void set_text(struct prompt *prompt, const char *text, size_t length)
{
    buffer_cut(&prompt->text, 0);
    buffer_add_bytes(&prompt->text, text, length);
    prompt->caret = length;
}

void prompt_open(struct ui *ui, const struct prompt_kind *kind, const char *text)
{
    ui->prompt.kind = kind;
    ui->prompt.recalled = ui->prompt.history.count;
    set_text(&ui->prompt, text, strlen(text));
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static size_t character_before(const struct prompt *prompt)
{
    size_t at = prompt->caret;
    while (at > 0 && continues_character(prompt->text.bytes[--at]))
        continue;
    return at;
}

static size_t character_after(const struct prompt *prompt)
{
    size_t at = prompt->caret;
    while (at < prompt->text.length && continues_character(prompt->text.bytes[++at]))
        continue;
    return at;
}

static size_t word_before(const struct prompt *prompt)
{
    size_t at = prompt->caret - (prompt->caret > 0);
    while (at > 0 && !strchr(" /=.|", prompt->text.bytes[at - 1]))
        at--;
    return at;
}

static void erase(struct prompt *prompt, size_t start, size_t end)
{
    memmove(prompt->text.bytes + start, prompt->text.bytes + end, prompt->text.length - end);
    buffer_cut(&prompt->text, prompt->text.length - (end - start));
    prompt->caret = start;
}

static void insert(struct prompt *prompt, char byte)
{
    buffer_add(&prompt->text, " ");
    char *at = prompt->text.bytes + prompt->caret++;
    memmove(at + 1, at, prompt->text.length - prompt->caret);
    *at = byte;
}

static void recall(struct prompt *prompt, bool older)
{
    for (size_t at = prompt->recalled; older ? at-- > 0 : ++at <= prompt->history.count;) {
        const bool is_fresh = at == prompt->history.count;
        if (is_fresh || prompt->history.items[at].kind == prompt->kind) {
            const char *text = is_fresh ? "" : prompt->history.items[at].text;
            set_text(prompt, text, strlen(text));
            prompt->recalled = at;
            return;
        }
    }
}

static void complete(struct ui *ui)
{
    struct arena arena = {0};
    text_vec choices = {0};
    struct buffer listed = {0};
    ui->prompt.kind->complete(ui, ui->prompt.text.bytes, &arena, &choices);
    size_t shared = choices.count ? strlen(choices.items[0]) : 0;
    for (size_t i = 1; i < choices.count; i++)
        while (strncmp(choices.items[i], choices.items[0], shared) != 0 ||
               (shared && continues_character(choices.items[0][shared])))
            shared--;
    size_t stem = shared; /* what every choice has in common is left out of the list */
    while (stem > 0 && !strchr("/=", choices.items[0][stem - 1]))
        stem--;
    for (size_t i = 0; i < choices.count && i < CHOICES_LISTED; i++)
        buffer_join(&listed, "  ", choices.items[i] + stem);
    if (choices.count)
        set_text(&ui->prompt, choices.items[0], shared);
    if (choices.count != 1)
        ui_say(ui, "%s", choices.count ? listed.bytes : "Nothing starts like that.");
    buffer_free(&listed);
    vec_free(&choices);
    arena_free(&arena);
}

static void edit(struct prompt *prompt, int key)
{
    if (key == PRESS_BACKSPACE)
        erase(prompt, character_before(prompt), prompt->caret);
    else if (key == PRESS_DELETE || key == CONTROL('D'))
        erase(prompt, prompt->caret, character_after(prompt));
    else if (key == CONTROL('W'))
        erase(prompt, word_before(prompt), prompt->caret);
    else if (key == CONTROL('U'))
        erase(prompt, 0, prompt->caret);
    else if (key == CONTROL('K'))
        erase(prompt, prompt->caret, prompt->text.length);
    else if (key == PRESS_LEFT || key == PRESS_RIGHT)
        prompt->caret = key == PRESS_LEFT ? character_before(prompt) : character_after(prompt);
    else if (key == PRESS_HOME || key == CONTROL('A'))
        prompt->caret = 0;
    else if (key == PRESS_END || key == CONTROL('E'))
        prompt->caret = prompt->text.length;
    else if (key == PRESS_UP || key == PRESS_DOWN)
        recall(prompt, key == PRESS_UP);
    else if (key >= ' ' && key <= UINT8_MAX)
        insert(prompt, (char)key);
}

void prompt_handle(struct ui *ui, int key)
{
    struct prompt *prompt = &ui->prompt;
    const struct prompt_kind *kind = prompt->kind;
    if (key == PRESS_ENTER) {
        const char *text = ui_keep(ui, prompt->text.bytes);
        const struct remembered *last = prompt->history.count ? &vec_last(&prompt->history) : NULL;
        if (*text && !(last && last->kind == kind && last->text == text))
            vec_push(&prompt->history, (struct remembered){kind, text});
        prompt->kind = NULL;
        kind->accept(ui, text);
    } else if (key == PRESS_ESCAPE || key == CONTROL('G') ||
               (key == PRESS_BACKSPACE && !prompt->text.length)) {
        prompt->kind = NULL;
        if (kind->cancel)
            kind->cancel(ui);
    } else if (key == PRESS_TAB && kind->complete) {
        complete(ui);
    } else {
        edit(prompt, key);
        if (kind->change)
            kind->change(ui, prompt->text.bytes);
    }
}

void prompt_draw(const struct prompt *prompt, struct area line)
{
    struct pen pen = area_pen(line, 0);
    pen_format(&pen, STYLE_KEY, " %s", prompt->kind->label);
    struct buffer before = {0};
    buffer_add_bytes(&before, prompt->text.bytes, prompt->caret);
    const int overflow = pen_measure(&pen, before.bytes) + 1 - pen_room(&pen);
    pen.hidden = overflow > 0 ? overflow : 0;
    pen_write(&pen, STYLE_PLAIN, before.bytes);
    if (pen_room(&pen) > 0) {
        line.canvas->caret_row = pen.row;
        line.canvas->caret_column = pen.column;
    }
    pen_write(&pen, STYLE_PLAIN, prompt->text.bytes + prompt->caret);
    buffer_free(&before);
}

void prompt_free(struct prompt *prompt)
{
    buffer_free(&prompt->text);
    vec_free(&prompt->history);
}

void prompt_expand_path(struct buffer *out, const char *text)
{
    const char *home = getenv("HOME");
    const bool at_home = home && text[0] == '~' && (!text[1] || text[1] == '/');
    buffer_cut(out, 0);
    buffer_format(out, "%s%s", at_home ? home : "", text + at_home);
}

void prompt_complete_path(struct ui *ui, const char *text, struct arena *arena, text_vec *choices)
{
    (void)ui;
    struct buffer path = {0}, pattern = {0};
    prompt_expand_path(&path, text);
    for (const char *at = path.bytes; *at; at++)
        buffer_format(&pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    buffer_add(&pattern, "*");
    glob_t found;
    if (glob(pattern.bytes, GLOB_MARK, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            vec_push(choices, arena_text(arena, found.gl_pathv[i]));
    globfree(&found);
    buffer_free(&pattern);
    buffer_free(&path);
}
