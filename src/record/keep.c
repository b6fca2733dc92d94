#include "keep.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "ptui/base/output.h"
#include "ptui/base/text.h"
#include "ptui/formats/pprof/pprof.h"
#include "ptui/io/keeping.h"

enum { PIECE_SIZE = 64 * 1024 };

bool keep_check(const struct record_options *options, struct error *error)
{
    struct stat status;
    struct output output;
    if (!options->save)
        return true;
    if (text_equal(options->save, "-") || (stat(options->save, &status) == 0 && !S_ISREG(status.st_mode)))
        return error_usage(error, "--save=%s: give the name of a plain file", options->save);
    if (!output_open(&output, options->save, error))
        return false;
    output_discard(&output);
    return true;
}

/* zlib's mode T copies as it is. */
static bool copy_file(const char *path, bool compresses, FILE *out)
{
    FILE *in = fopen(path, "re");
    gzFile packer = in ? gzdopen(dup(fileno(out)), compresses ? "w1" : "wT") : NULL;
    bool ok = packer != NULL;
    char piece[PIECE_SIZE];
    for (size_t size; ok && (size = fread(piece, 1, sizeof piece, in));)
        ok = gzwrite(packer, piece, (unsigned)size) > 0;
    ok = packer && gzclose(packer) == Z_OK && ok && !ferror(in);
    if (in)
        fclose(in);
    return ok;
}

/* Discards the output on failure. */
static bool write_result(const struct take *take, struct output *output, struct error *error)
{
    if (take->profile)
        pprof_write_recording(take->profile, output->stream);
    else if (!copy_file(take->file, text_ends(take->extension, ".gz") && !text_ends(take->file, ".gz"),
                        output->stream)) {
        error_format(error, false, "%s: cannot be written: %s", output->name, strerror(errno));
        output_discard(output);
        return false;
    }
    return true;
}

static bool keep_at(const struct take *take, const char *path, struct error *error)
{
    struct output output;
    return output_open(&output, path, error) && write_result(take, &output, error) &&
           output_commit(&output, error);
}

static bool keep_in(const struct take *take, struct buffer *directory, struct buffer *path,
                    struct error *error)
{
    keeping_make_directories(directory);
    buffer_add(directory, "/record.");
    keeping_add_name_part(directory, buffer_text(&take->program->name), take->program->name.length);
    buffer_format(directory, "%s.", record_kind_name(take->options->kind));
    struct output output;
    return output_open_new(&output, directory->bytes, 0600, error) && write_result(take, &output, error) &&
           output_commit_new(&output, take->profile ? "pb.gz" : take->extension, path, error);
}

/* Under the name by which a later comparison finds it. */
static void keep_log(struct take *take, struct recording *recording)
{
    const char *path = take_text(take, "%s.txt", recording->path.bytes);
    struct output output;
    struct error error;
    if (output_open(&output, path, &error) && copy_file(take->log, false, output.stream) &&
        output_commit(&output, &error))
        buffer_add(&recording->log, path);
    else
        profile_add_note(take->notes, NOTE_ID_UNSAVED, "The benchmark's counts could not be saved as %s.",
                         path);
    output_discard(&output);
}

bool keep_take(struct take *take, struct recording *recording, struct error *error)
{
    const char *save = take->options->save;
    struct buffer directory = {0};
    bool is_kept = save && keep_at(take, save, error), has_tried = save != NULL;
    if (is_kept)
        buffer_add(&recording->path, save);
    for (size_t tried = 0; !is_kept && keeping_next_place(&tried, &directory); has_tried = true) {
        if (has_tried)
            profile_add_note(take->notes, NOTE_ID_UNSAVED, "The recording is not where it should be. %s.",
                             error->message);
        is_kept = keep_in(take, &directory, &recording->path, error);
    }
    buffer_free(&directory);
    if (!is_kept)
        return error_set(error, "the recording could not be kept. %s", error->message);
    profile_add_note(take->notes, NOTE_ID_SAVED, "Saved as %s", recording->path.bytes);
    if (take->log)
        keep_log(take, recording);
    return true;
}
