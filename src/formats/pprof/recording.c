#include "recording.h"

#include "ptui/base/text.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/recorded.h"

enum { ENTRIES_PER_PART = 16384, MOST_ROUNDING_BITS = 40, MOST_NOTES = 100, LONGEST_NOTE = 8192 };

static const char *const meanings[] = {
    [MEANS_CPU] = "cpu",
    [MEANS_WALL] = "wall",
    [MEANS_IN_USE] = "in-use",
    [MEANS_ALLOCATED] = "allocated",
    [MEANS_OFF_CPU] = "off-cpu",
    [MEANS_MUTEX] = "mutex",
    [MEANS_BLOCK] = "block",
    [MEANS_CONTENTION] = "contention",
    [MEANS_GOROUTINES] = "goroutines",
    [MEANS_OTHER] = "other",
};

static const char *const runtimes[] = {PROFILE_RUNTIME_GO, PROFILE_RUNTIME_JVM, PROFILE_RUNTIME_PYTHON,
                                       PROFILE_RUNTIME_RUBY, PROFILE_RUNTIME_V8};

/* Any other is read as the first, so that a file cannot pose as one of ptui's own findings. */
static const char *const note_ids[] = {"format",
                                       "lost",
                                       "lost-switches",
                                       "stackless-waits",
                                       "off-cpu",
                                       "throttled",
                                       "jitdump",
                                       "idle",
                                       NOTE_ID_RECORDED,
                                       NOTE_ID_ATTACHED,
                                       NOTE_ID_EXIT_STATUS,
                                       NOTE_ID_INTERRUPTED,
                                       NOTE_ID_FALLBACK,
                                       NOTE_ID_RESTRICTED,
                                       NOTE_ID_OVERHEAD};

/* Returns `count` if it is not there. */
static size_t place_of(const char *name, const char *const *names, size_t count)
{
    size_t place = 0;
    while (place < count && !text_equal(name, names[place]))
        place++;
    return place;
}

static void emit_facts(const struct profile *profile, recording_emitter *emit, void *context)
{
    struct arena arena = {0};
    Pprof__Facts facts;
    pprof__facts__init(&facts);
    facts.metric = arena_alloc(&arena, profile->metrics.count * sizeof *facts.metric);
    for (; facts.n_metric < profile->metrics.count; facts.n_metric++) {
        const struct metric *metric = &profile->metrics.items[facts.n_metric];
        Pprof__MetricFacts *to = facts.metric[facts.n_metric] = arena_alloc(&arena, sizeof *to);
        pprof__metric_facts__init(to);
        if (metric->has_meaning)
            to->meaning = arena_copy(&arena, meanings[metric->meaning], strlen(meanings[metric->meaning]));
        to->time_tracks = metric->time_tracks;
        to->counts_entries = metric->counts_entries;
    }
    facts.note = arena_alloc(&arena, profile->notes.count * sizeof *facts.note);
    for (; facts.n_note < profile->notes.count; facts.n_note++) {
        const struct raw_note *note = &profile->notes.items[facts.n_note];
        Pprof__Note *to = facts.note[facts.n_note] = arena_alloc(&arena, sizeof *to);
        pprof__note__init(to);
        to->id = arena_copy(&arena, note->id, strlen(note->id));
        to->text = (ProtobufCBinaryData){strlen(note->text), (uint8_t *)note->text};
    }
    if (profile->runtime)
        facts.runtime = arena_copy(&arena, profile->runtime, strlen(profile->runtime));
    facts.has_callers = profile->stack_depth == STACKS_WITH_CALLERS;
    facts.marks_cuts = profile->marks_cuts;
    facts.is_unwound = text_equal(profile->truncation.remedy, RECORDED_CUT_REMEDY);
    facts.elapsed_nanos = profile->cpu_use.elapsed;
    facts.on_cpu_nanos = profile->cpu_use.on_cpu;
    facts.lacks_kernel = profile->cpu_use.lacks_kernel;
    facts.rounding_bits = profile->times.shift;
    facts.is_coarse = profile->times.is_coarse;
    facts.lacks_gaps = profile->times.lacks_gaps;
    Pprof__Recording part = PPROF__RECORDING__INIT;
    part.facts = &facts;
    emit(context, &part);
    arena_free(&arena);
}

struct columns {
    uint32_t samples[ENTRIES_PER_PART];
    int64_t steps[ENTRIES_PER_PART];
    uint64_t lengths[ENTRIES_PER_PART], weights[ENTRIES_PER_PART];
};

static Pprof__Times fill_columns(struct columns *columns, const struct times *times, uint32_t track,
                                 size_t first)
{
    const size_t left = times->tracks[track].count - first,
                 count = left < ENTRIES_PER_PART ? left : ENTRIES_PER_PART;
    int64_t before = 0;
    for (size_t i = 0; i < count; i++) {
        const struct time_entry entry = times->tracks[track].items[first + i];
        const struct time_event event = times_event(times, entry);
        columns->samples[i] = event.sample;
        columns->steps[i] = event.start - before;
        columns->lengths[i] = (uint64_t)event.length;
        columns->weights[i] = time_entry_shape(entry) == TIME_LASTING ? 0 : event.weight;
        before = event.start;
    }
    Pprof__Times part = PPROF__TIMES__INIT;
    part.track = track;
    part.n_sample = part.n_step = part.n_length = part.n_weight = count;
    part.sample = columns->samples;
    part.step = columns->steps;
    part.length = columns->lengths;
    part.weight = columns->weights;
    return part;
}

void pprof_recording_split(const struct profile *profile, recording_emitter *emit, void *context)
{
    emit_facts(profile, emit, context);
    struct columns *columns = memory_zeroed(1, sizeof *columns);
    for (uint32_t track = 0; track < TIMES_TRACKS; track++)
        for (size_t first = 0; first < profile->times.tracks[track].count; first += ENTRIES_PER_PART) {
            Pprof__Times times = fill_columns(columns, &profile->times, track, first);
            Pprof__Recording part = PPROF__RECORDING__INIT;
            part.times = &times;
            emit(context, &part);
        }
    free(columns);
}

/* Samples come first in the file, so an entry cannot make room for one that does not exist. */
static bool take_times(struct pprof_recording *recording, const Pprof__Times *from, struct profile *profile)
{
    const size_t count = from->n_sample;
    if (!recording->described || from->track >= TIMES_TRACKS || from->n_step != count ||
        from->n_length != count || from->n_weight != count)
        return false;
    struct time_interval interval = {0};
    for (size_t i = 0; i < count; i++) {
        const uint32_t sample = from->sample[i];
        if (sample >= profile_sample_count(profile) ||
            __builtin_add_overflow(interval.start, from->step[i], &interval.start) ||
            __builtin_add_overflow(interval.start, from->length[i], &interval.end))
            return false;
        if (!from->length[i])
            times_add_instant(&profile->times, from->track, sample, interval.start, from->weight[i]);
        else if (!from->weight[i])
            times_add_lasting(&profile->times, from->track, sample, interval);
        else
            times_add_spread(&profile->times, from->track, sample, interval, from->weight[i]);
    }
    return true;
}

bool pprof_recording_take(struct pprof_recording *recording, const uint8_t *bytes, size_t size,
                          struct profile *profile)
{
    Pprof__Recording *part = pprof__recording__unpack(NULL, size, bytes);
    if (!part)
        return false;
    const bool describes = part->facts && !recording->described;
    if (describes) {
        recording->described = part;
        const uint32_t bits = part->facts->rounding_bits;
        profile->times.shift = bits < MOST_ROUNDING_BITS ? bits : MOST_ROUNDING_BITS;
    }
    const bool ok = !part->times || take_times(recording, part->times, profile);
    if (!describes)
        pprof__recording__free_unpacked(part, NULL);
    return ok;
}

static void apply_notes(const Pprof__Facts *facts, struct profile *profile)
{
    for (size_t i = 0; i < facts->n_note && i < MOST_NOTES; i++) {
        const ProtobufCBinaryData text = facts->note[i]->text;
        const size_t place = place_of(facts->note[i]->id, note_ids, COUNT_OF(note_ids));
        if (text.len)
            profile_add_note(profile, note_ids[place % COUNT_OF(note_ids)], "%.*s",
                             text.len < LONGEST_NOTE ? (int)text.len : LONGEST_NOTE, (const char *)text.data);
    }
}

bool pprof_recording_apply(const struct pprof_recording *recording, struct profile *profile,
                           struct error *error)
{
    if (!recording->described)
        return true;
    const Pprof__Facts *facts = recording->described->facts;
    if (facts->n_metric != profile->metrics.count)
        return error_set(error, "is corrupt: it has %zu sample types, but describes %zu",
                         profile->metrics.count, facts->n_metric);
    for (size_t i = 0; i < facts->n_metric; i++) {
        struct metric *metric = &profile->metrics.items[i];
        const size_t meaning = place_of(facts->metric[i]->meaning, meanings, COUNT_OF(meanings));
        metric->has_meaning = meaning < COUNT_OF(meanings);
        metric->meaning = metric->has_meaning ? (enum meaning)meaning : MEANS_OTHER;
        metric->time_tracks = (uint8_t)facts->metric[i]->time_tracks;
        metric->counts_entries = facts->metric[i]->counts_entries;
    }
    apply_notes(facts, profile);
    const size_t runtime = place_of(facts->runtime, runtimes, COUNT_OF(runtimes));
    profile->runtime = runtime < COUNT_OF(runtimes) ? runtimes[runtime] : NULL;
    profile->stack_depth = facts->has_callers ? STACKS_WITH_CALLERS : STACKS_UNSTATED;
    profile->marks_cuts = facts->marks_cuts;
    profile->truncation.remedy = facts->is_unwound ? RECORDED_CUT_REMEDY : NULL;
    if (facts->elapsed_nanos > 0 && facts->on_cpu_nanos >= 0)
        profile->cpu_use = (struct cpu_use){facts->elapsed_nanos, facts->on_cpu_nanos, facts->lacks_kernel};
    profile->times.is_coarse |= facts->is_coarse != 0;
    profile->times.lacks_gaps = facts->lacks_gaps;
    profile->has_pprof_names = false;
    return true;
}

void pprof_recording_free(struct pprof_recording *recording)
{
    if (recording->described)
        pprof__recording__free_unpacked(recording->described, NULL);
}
