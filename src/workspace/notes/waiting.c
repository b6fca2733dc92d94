/* The notes on time that a program spent waiting. */
#include "ptui/profile/waiting.h"
#include "ptui/analysis/views/idleness.h"
#include "ptui/profile/recorded.h"
#include "ptui/runtimes/advice.h"
#include "topics.h"

const char *waiting_metric(const struct profile *profile)
{
    return profile_find_metric(profile, METRIC_OFF_CPU) != NONE ? METRIC_OFF_CPU : NULL;
}

void waiting_advise(struct buffer *out, const struct profile *profile)
{
    const char *advice = advice_on(profile, ADVICE_WAITS);
    if (profile_find_note(profile, NOTE_ID_RECORDED) || profile_find_note(profile, NOTE_ID_ATTACHED))
        buffer_add(out, " To see why, record with --record=wait.");
    else if (*advice)
        buffer_format(out, " To see why, record with %s.", advice);
    else
        buffer_add(
            out, " To see why, record with ptui --record=wait -- COMMAND, or with " RECORD_WAITS_COMMAND ".");
}

static void note_mostly_waiting(struct note_writer *writer)
{
    const struct profile *profile = writer->summary->subject;
    const struct cpu_idleness idleness = idleness_of_cpu(writer->result);
    if (!idleness.elapsed)
        return;
    const struct unit nanoseconds = unit_parse("ns");
    buffer_format(&writer->text,
                  "The program was on a CPU%s for %s of %s. %sThis profile shows only that part.",
                  profile->cpu_use.lacks_kernel ? ", outside the kernel," : "",
                  unit_for_people(idleness.on_cpu, nanoseconds).text,
                  unit_for_people(idleness.elapsed, nanoseconds).text,
                  idleness.is_whole_run ? "It mostly waited. " : "It was idle, or it waited. ");
    if (waiting_metric(profile))
        buffer_add(&writer->text, " To see why, press m or give --sample_index=" METRIC_OFF_CPU ".");
    else
        waiting_advise(&writer->text, profile);
    struct note *note = note_add(writer, "mostly-waiting", idleness.is_whole_run ? NOTE_WARNING : NOTE_ADVICE,
                                 "Mostly waiting");
    if (waiting_metric(profile))
        note->evidence = (struct evidence){EVIDENCE_METRIC, .metric = METRIC_OFF_CPU};
}

static void note_idle_threads(struct note_writer *writer)
{
    static const double much = 0.1;
    const int64_t idle = idleness_of_threads(writer->result);
    if (findings_share(writer->result, idle) < much)
        return;
    buffer_format(&writer->text,
                  "%s is of threads that seem only to wait for work, which does no harm. The start is chosen "
                  "from the rest. To leave them out: --tagignore=" IDLE_THREADS_TAG,
                  note_part(writer, idle).text);
    note_add_finding(writer, "idle-threads", NOTE_ADVICE, "Idle threads", (struct finding){idle, NONE},
                     EVIDENCE_NONE)
        ->evidence = (struct evidence){EVIDENCE_WITHOUT_IDLE};
}

void waiting_write(struct note_writer *writer)
{
    note_mostly_waiting(writer);
    note_idle_threads(writer);
}
