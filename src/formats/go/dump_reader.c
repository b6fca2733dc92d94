#include "dump_reader.h"

#include "ptui/profile/truncation.h"

static void drop_call(struct dump_reader *reader)
{
    lines_skip_earlier(reader->lines, reader->name_line, reader->name && !reader->is_creator);
    reader->name = 0;
}

static void add_marker(struct dump_reader *reader, const char *name)
{
    if (reader->calls.count)
        vec_last(&reader->calls).is_inlined = false;
    vec_push(&reader->calls, (struct text_call){.name = profile_intern(reader->builder->profile, name)});
}

/* Before 1.21, Go stops at 100 frames and says nothing if some of them were the runtime's hidden ones. */
static bool is_cut_silently(const struct dump_reader *reader)
{
    enum { LIMIT = 100, MOST_HIDDEN = 5 };
    const size_t depth = reader->calls.count - vec_last(&reader->goroutines).first_call;
    return !reader->tells_truncation && depth + MOST_HIDDEN >= LIMIT && depth < LIMIT &&
           !text_is_one_of(profile_text(reader->builder->profile, vec_last(&reader->calls).name),
                           "main.main runtime.main " TRUNCATED_NAME);
}

static void close_goroutine(struct dump_reader *reader)
{
    drop_call(reader);
    if (!reader->is_open)
        return;
    if (is_cut_silently(reader))
        add_marker(reader, TRUNCATED_NAME);
    struct goroutine *goroutine = &vec_last(&reader->goroutines);
    goroutine->call_count = reader->calls.count - goroutine->first_call;
    if (reader->is_runner && goroutine->call_count)
        reader->last_runner = (uint32_t)reader->goroutines.count - 1;
    reader->is_open = false;
}

static void find_dump(struct dump_reader *reader, int64_t id)
{
    const uint32_t index = (uint32_t)reader->goroutines.count;
    if (!index) {
        vec_push(&reader->dumps, 0);
        reader->last_runner = NONE;
    }
    const uint32_t earlier = id ? idmap_get(&reader->latest, (uint64_t)id) : NONE;
    idmap_set(&reader->latest, (uint64_t)id, index);
    const bool repeats = earlier != NONE && earlier >= vec_last(&reader->dumps);
    if (!index)
        return;
    if (reader->after_rule || (reader->by_thread && !reader->after_reason)) {
        reader->by_thread = true;
        if (repeats)
            reader->goroutines.items[earlier].is_replaced = true;
    } else if (reader->after_reason ||
               (reader->after_text && reader->is_runner && reader->last_runner == index - 1)) {
        reader->by_thread = false;
        vec_push(&reader->dumps, index);
    } else if (repeats) {
        const bool runner_began_it =
            reader->last_runner != NONE && reader->last_runner > earlier && !reader->is_runner;
        vec_push(&reader->dumps, runner_began_it ? reader->last_runner : index);
    }
}

static void keep_prefix(struct dump_reader *reader, struct slice prefix)
{
    buffer_cut(&reader->prefix, 0);
    buffer_add_bytes(&reader->prefix, prefix.start, slice_length(prefix));
}

static void open_goroutine(struct dump_reader *reader, struct slice line,
                           const struct goroutine_heading *heading)
{
    close_goroutine(reader);
    reader->is_runner = slice_starts(heading->status, "running");
    /* A logged line may have a reason's words; a real one is followed by the stack that it is about. */
    reader->after_reason &=
        reader->is_runner || !heading->id || slice_starts(heading->status, "syscall") || heading->id == 1;
    find_dump(reader, heading->id);
    reader->schedulers += !heading->id;
    vec_push(&reader->goroutines,
             (struct goroutine){reader->lines->number, reader->calls.count,
                                .heading = arena_copy(&reader->headings, line.start, slice_length(line))});
    keep_prefix(reader, heading->prefix);
    reader->is_open = true;
    reader->after_blank = reader->after_text = reader->after_reason = reader->after_rule = false;
}

static size_t count_words(struct slice text)
{
    size_t words = 0;
    for (const char *at = text.start; at < text.end; at++)
        words += !field_is_blank(*at) && (at == text.start || field_is_blank(at[-1]));
    return words;
}

/* A prefix changes with the time, so only its shape can be compared. */
static bool is_only_prefix(const struct dump_reader *reader, struct slice line)
{
    const struct slice prefix = slice_trim(slice_of(buffer_text(&reader->prefix)));
    return slice_length(prefix) && reader->has_prefix && count_words(line) == count_words(prefix) &&
           slice_length(line) <= slice_length(prefix) + 2;
}

static void hold_call(struct dump_reader *reader, struct slice line, struct slice name)
{
    /* A prefix such as "app|" has no blank after it. */
    if (reader->prefix.length && !field_is_blank(reader->prefix.bytes[reader->prefix.length - 1])) {
        const struct slice stub = slice_last_word(slice_of(reader->prefix.bytes));
        if (slice_length(name) > slice_length(stub) && name.start[slice_length(stub) - 1] == stub.end[-1])
            name.start += slice_length(stub);
    }
    drop_call(reader);
    reader->has_prefix = name.start > line.start;
    reader->lacks_arguments = slice_ends(line, "(...)");
    reader->is_creator = false;
    reader->name_line = reader->lines->number;
    /* Tracebacks alone call it so. */
    const bool is_panic = slice_is(name, "panic");
    reader->name = stack_text_keep(reader->builder, is_panic ? slice_of("runtime.gopanic") : name);
}

static void place_call(struct dump_reader *reader, const struct goroutine_place *place)
{
    /* Go's profiles leave out the function that every goroutine returns to. */
    const bool is_exit = text_equal(profile_text(reader->builder->profile, reader->name), "runtime.goexit") &&
                         reader->calls.count > vec_last(&reader->goroutines).first_call;
    reader->tells_truncation |= is_exit;
    if (!reader->is_creator && !is_exit)
        vec_push(&reader->calls,
                 (struct text_call){.name = reader->name,
                                    .file = stack_text_keep(reader->builder, place->file),
                                    .line = place->line,
                                    .is_inlined = reader->lacks_arguments && !place->has_offset});
    reader->name = 0;
    reader->after_blank = false;
    if (reader->is_creator)
        close_goroutine(reader);
}

static bool read_stack_line(struct dump_reader *reader, struct slice line)
{
    struct goroutine_place place;
    struct slice name;
    const char *creator = slice_find(line, "created by ");
    if (reader->name && goroutine_parse_place(line, reader->has_prefix, &place)) {
        place_call(reader, &place);
    } else if (creator) {
        drop_call(reader);
        name.start = creator + strlen("created by ");
        name.end = name.start + strcspn(name.start, " \t");
        reader->name = vec_last(&reader->goroutines).creator = stack_text_keep(reader->builder, name);
        reader->has_prefix = creator > line.start;
        reader->is_creator = true;
        reader->tells_truncation |= text_starts(name.end, " in goroutine ");
    } else if (goroutine_parse_call(line, &name)) {
        hold_call(reader, line, name);
    } else if (slice_ends(line, " frames elided...") || slice_ends(line, "...stack truncated...")) {
        /* Before Go 1.21 the root is missing, which profile_find_truncation sees. Since then it is the
         * middle. */
        reader->elided += slice_ends(line, " frames elided...") && !slice_find(line, "...additional");
        reader->tells_truncation |= reader->elided > 0;
        add_marker(reader, TRUNCATED_NAME);
    } else if (slice_find(line, "non-Go function")) {
        add_marker(reader, "");
    } else {
        return slice_ends(line, "stack unavailable");
    }
    return true;
}

static void read_other_line(struct dump_reader *reader, struct slice line)
{
    const char *reason = goroutine_find_reason(line);
    const bool starts_section = slice_ends(line, "runtime stack:") || slice_find(line, "[originating from ");
    if (reason || starts_section || reader->after_blank)
        close_goroutine(reader);
    reader->after_text = true;
    reader->after_rule |=
        slice_ends(line, "-----") && slice_length(slice_last_word(line)) == strlen("-----") && reader->reason;
    if (!reason || reader->after_reason || reader->after_rule) {
        lines_skip(reader->lines);
        return;
    }
    reader->after_reason = true;
    const uint32_t earlier = reader->reason;
    reader->reason = stack_text_keep(reader->builder, (struct slice){reason, line.end});
    if (!reader->goroutines.count) {
        /* The blank line that follows has this prefix too. */
        keep_prefix(reader, (struct slice){line.start, reason});
        reader->has_prefix = reason > line.start;
    }
    if (reader->goroutines.count || reader->reason != earlier)
        profile_add_comment(reader->builder->profile, profile_text(reader->builder->profile, reader->reason));
}

void dump_reader_take(struct dump_reader *reader, struct slice line)
{
    struct goroutine_heading heading;
    if (goroutine_parse_heading(line, &heading))
        open_goroutine(reader, line, &heading);
    else if (reader->is_open && read_stack_line(reader, line))
        return;
    else if (!slice_length(line) || is_only_prefix(reader, line))
        reader->after_blank = true;
    else
        read_other_line(reader, line);
}

bool dump_reader_finish(struct dump_reader *reader)
{
    const bool is_cut = reader->is_open &&
                        (reader->name || (reader->calls.count == vec_last(&reader->goroutines).first_call &&
                                          !reader->is_runner));
    close_goroutine(reader);
    return is_cut;
}

void dump_reader_free(struct dump_reader *reader)
{
    idmap_free(&reader->latest);
    arena_free(&reader->headings);
    buffer_free(&reader->prefix);
    vec_free(&reader->goroutines);
    vec_free(&reader->calls);
    vec_free(&reader->dumps);
}
