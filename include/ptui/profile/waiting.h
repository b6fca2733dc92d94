/* The metrics and labels of a recording that shows when threads were off their CPUs. */
#ifndef PTUI_PROFILE_WAITING_H
#define PTUI_PROFILE_WAITING_H

#define METRIC_OFF_CPU "off-cpu"
#define METRIC_WALL "wall"

/* The label that every wait has. A reader gives it any value but idle, which takes names to tell. */
#define THREAD_STATE_KEY "state"
#define THREAD_PREEMPTED "preempted"
#define THREAD_BLOCKED "blocked"
#define THREAD_IDLE "idle"
#define THREAD_UNSEEN "unknown" /* it began to wait before the recording did */

/* The states of a profiler that samples threads by the wall clock. */
#define THREAD_RUNNING "running"
#define THREAD_WAITING "waiting"

/* The label of a wait that a runtime reported: its own name for that kind. */
#define WAIT_EVENT_KEY "event"

/* The label that says what a thread waited for. */
#define WAITS_FOR_KEY "waits_for"

/* The tag expression that matches idle threads. */
#define IDLE_THREADS_TAG THREAD_STATE_KEY "=" THREAD_IDLE

/* What records a program's waits with their stacks. The program's own command follows it. */
#define RECORD_WAITS_COMMAND "perf record -e cpu-clock -e cs/period=1/ --switch-events --call-graph dwarf"

#endif
