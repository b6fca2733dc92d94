#include "ptui/workspace/annotate/base_source.h"

#include "claims.h"
#include "ptui/analysis/views/start.h"
#include "ptui/base/path.h"
#include "ptui/source/diff.h"
#include "ptui/workspace/annotate/block_source.h"

/* What came of comparing one file of the base with one of the subject. */
struct comparison {
    struct source_diff *diff; /* or NULL */
    struct source_file *lone_base;
    const char *problem;
    bool is_misfit;
    bool is_settled; /* it is not while the subject's file is missing, as the user may yet say where it is */
};

struct guide {
    struct line_guide plain;
    struct source_snapshot *snapshot;
    struct source_finder *finder;
    struct intern keys, problems;
    VEC(struct comparison) comparisons; /* by key */
};

static const struct routine *namer_of_file(struct line_witness witness)
{
    return witness.file.count && !witness.has_routine ? witness.file.functions->routine : witness.routine;
}

static bool has_changed(void *context, const struct source_file *file, struct buffer *evidence)
{
    const struct line_witness *witness = context;
    return claims_refute_file(file, witness->file, evidence);
}

static struct source_lookup find_subject_file(struct source_finder *finder, struct line_witness subject)
{
    const struct routine *routine = namer_of_file(subject);
    struct buffer identifier = {0};
    claims_set_identifier(&identifier, routine);
    const bool is_there = subject.file.count && !text_ends(routine->file, ".s");
    const struct source_request request = {routine->recorded_file, is_there ? identifier.bytes : "",
                                           routine->start_line, has_changed, &subject};
    const struct source_lookup lookup = source_find(finder, &request);
    buffer_free(&identifier);
    return lookup;
}

static const char *keep_problem(struct guide *guide, struct buffer *text)
{
    const char *kept = intern_keep(&guide->problems, buffer_text(text));
    buffer_free(text);
    return kept;
}

static const char *word_misfit(struct guide *guide, const struct source_file *file, const char *evidence)
{
    struct buffer text = {0};
    buffer_format(&text, "The base's source (%s) does not fit the base profile: in its %s, %s.",
                  source_snapshot_name(guide->snapshot), path_base(file->path), evidence);
    return keep_problem(guide, &text);
}

/* Returns the one text among the matches that the base can have run, or NULL and why in `comparison`. */
static struct source_file *choose(struct guide *guide, const struct snapshot_match *match,
                                  struct line_witness base, struct comparison *comparison)
{
    struct source_file *chosen = NULL;
    struct buffer text = {0};
    for (size_t i = 0; i < match->files.count; i++) {
        struct source_file *file = match->files.items[i];
        buffer_cut(&text, 0);
        if (claims_refute_file(file, base.file, &text)) {
            comparison->problem = word_misfit(guide, file, buffer_text(&text));
        } else if (chosen && !source_same_text(chosen, file)) {
            buffer_format(&text, "Both %s and %s could be the base's source: narrow --base_source.",
                          chosen->path, file->path);
            comparison->problem = keep_problem(guide, &text);
            return NULL;
        } else {
            chosen = file;
        }
    }
    buffer_free(&text);
    comparison->is_misfit = !chosen && match->files.count;
    return chosen;
}

/* A library's file is not expected in the user's tree, and one there of its name is some other file. */
static struct comparison compare_files(struct guide *guide, struct line_witness base,
                                       struct line_witness subject)
{
    const struct routine *routine = namer_of_file(base);
    const bool is_own = routine->owner == OWNER_USER;
    struct comparison comparison = {.is_settled = true};
    struct source_lookup lookup = {0};
    if (source_snapshot_may_have(guide->snapshot, routine->file))
        lookup = find_subject_file(guide->finder, subject);
    struct source_file *present = lookup.verdict >= SOURCE_GUESSED ? lookup.file : NULL;
    struct error error;
    struct snapshot_match match =
        source_snapshot_find(guide->snapshot, routine->file, present ? present->path : NULL, &error);
    struct source_file *past =
        is_own || !match.only_by_name ? choose(guide, &match, base, &comparison) : NULL;
    struct buffer text = {0};
    if (past && present) {
        comparison = (struct comparison){memory_zeroed(1, sizeof *comparison.diff), .is_settled = true};
        *comparison.diff = source_diff_compute(past, present);
    } else if (past && !subject.file.count) {
        comparison = (struct comparison){.lone_base = source_share(past), .is_settled = true};
    } else if (past) {
        buffer_format(
            &text, "The base's %s has nothing to be compared with: give the new source with --source_path.",
            path_base(past->path));
        comparison = (struct comparison){.problem = keep_problem(guide, &text)};
    } else if (!match.files.count && is_own && base.file.count) {
        buffer_format(&text, "The base's source is missing: %s.", error.message);
        comparison.problem = keep_problem(guide, &text);
    }
    snapshot_match_free(&match);
    source_lookup_free(&lookup);
    return comparison;
}

static struct comparison comparison_for(struct guide *guide, struct line_witness base,
                                        struct line_witness subject)
{
    struct buffer key = {0};
    buffer_format(&key, "%s%c%s", namer_of_file(base)->recorded_file, '\0',
                  namer_of_file(subject)->recorded_file);
    const uint32_t index = intern_add(&guide->keys, key.bytes, key.length);
    buffer_free(&key);
    if (index >= guide->comparisons.count)
        vec_push(&guide->comparisons, (struct comparison){0});
    if (!guide->comparisons.items[index].is_settled)
        guide->comparisons.items[index] = compare_files(guide, base, subject);
    return guide->comparisons.items[index];
}

static bool refutes_function(const struct source_file *file, struct line_witness witness,
                             struct buffer *evidence)
{
    const struct seen_function *seen =
        witness.has_routine ? seen_file_find(witness.file, witness.routine) : NULL;
    return seen && claims_check_function(file, seen->routine, seen->lines, seen->line_count, evidence);
}

static struct line_map map_lines(struct line_guide *plain, struct line_witness base,
                                 struct line_witness subject, bool calls_moved)
{
    struct guide *guide = (struct guide *)plain;
    const struct comparison comparison = comparison_for(guide, base, subject);
    const struct source_diff *diff = comparison.diff;
    struct line_map map = {
        .problem = comparison.problem, .is_misfit = comparison.is_misfit, .lone_base = comparison.lone_base};
    struct buffer evidence = {0};
    if (diff && calls_moved && source_same_text(diff->base, diff->subject))
        buffer_add(&evidence, "the text is the new one, though calls have moved since the base");
    if (diff && (evidence.length || refutes_function(diff->base, base, &evidence)))
        map = (struct line_map){.problem = word_misfit(guide, diff->base, evidence.bytes), .is_misfit = true};
    else if (diff && !refutes_function(diff->subject, subject, &evidence))
        map = (struct line_map){diff, diff->line_of, source_line_count(diff->base)};
    buffer_free(&evidence);
    return map;
}

static void free_guide(struct line_guide *plain)
{
    struct guide *guide = (struct guide *)plain;
    for (size_t i = 0; i < guide->comparisons.count; i++) {
        if (guide->comparisons.items[i].diff)
            source_diff_free(guide->comparisons.items[i].diff);
        free(guide->comparisons.items[i].diff);
        source_free(guide->comparisons.items[i].lone_base);
    }
    vec_free(&guide->comparisons);
    intern_free(&guide->problems);
    intern_free(&guide->keys);
    source_snapshot_release(guide->snapshot);
    free(guide);
}

void base_source_attach(struct catalog *catalog, struct source_snapshot *snapshot,
                        struct source_finder *finder)
{
    if (!snapshot)
        return;
    struct guide *guide = memory_zeroed(1, sizeof *guide);
    *guide = (struct guide){{map_lines, free_guide}, source_snapshot_retain(snapshot), finder};
    catalog_offer_guide(catalog, &guide->plain);
}

struct source_snapshot *base_source_keep(const struct result *result, struct source_finder *finder,
                                         const struct task *task)
{
    enum { MOST_FILES = 100 };
    struct source_snapshot *snapshot = source_snapshot_create("what B kept");
    struct result *own = start_own_result(result, task);
    if (!own)
        return snapshot;
    struct listing listing = listing_build_highlights(own, task);
    struct idmap files = {0};
    for (uint32_t i = 0; i < listing.blocks.count && files.count < MOST_FILES && !task_cancelled(task); i++) {
        const struct routine *routine = listing.blocks.items[i].routine;
        if (!listing.blocks.items[i].figures.after.cum || idmap_add(&files, (uintptr_t)routine->file, i) != i)
            continue;
        struct block_source source = block_source_open(finder, &listing, &listing.blocks.items[i]);
        if (source.file)
            source_snapshot_keep(snapshot, routine->file, source.lookup.file);
        block_source_free(&source);
    }
    idmap_free(&files);
    listing_free(&listing);
    result_release(own);
    return snapshot;
}
