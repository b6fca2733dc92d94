/* The JVM and .NET, whose names look alike where a profile has no files. */
#include <ctype.h>

#include "ptui/base/text.h"
#include "runtimes/runtime.h"

static const struct lexicon_rule symbols[] = {
    {OWNER_RUNTIME, CAUSE_GC,
     "GCTaskThread::* GangWorker::* ConcurrentGCThread::* G1ConcurrentMark* G1ParTask* G1ParScan* "
     "G1EvacuateRegions* VM_G1* PSScavenge::* PSParallelCompact::* PSPromotionManager::* "
     "GenCollectedHeap::do_collection ZDriver* WKS::gc_heap::garbage_collect SVR::gc_heap::garbage_collect"},
    {OWNER_RUNTIME, CAUSE_GC,
     "G1ConcurrentRefine* G1CMTask::* G1CollectedHeap::do_collection* G1YoungCollector::* G1FullCollector::* "
     "G1ServiceThread::* "
     "WorkerThread::run ShenandoahControlThread::* ZWorker* XDriver* VM_GenCollect* VM_ParallelGC* "
     "GC_active"},
    {OWNER_RUNTIME, CAUSE_NONE,
     "CompileBroker::* VMThread::* Thread::call_run thread_native_entry itable~stub vtable~stub call_stub"},
    {OWNER_RUNTIME, CAUSE_ALLOCATION, "MemAllocator::*"},
    {OWNER_RUNTIME, CAUSE_CHANNELS_AND_LOCKS, "ObjectMonitor::* Unsafe_Park"},
    {OWNER_RUNTIME, CAUSE_NONE, "JavaThread::* JavaCalls::* JVM_*"},
    {0},
};

static const struct lexicon_rule binaries[] = {
    {OWNER_RUNTIME, CAUSE_NONE, "java libjvm libjava libjli dotnet libcoreclr libclrjit"},
    {0},
};

static const struct lexicon_rule classes[] = {
    {OWNER_STANDARD, CAUSE_NONE,
     "java javax jdk sun com.sun scala kotlin clojure groovy System Microsoft Interop"},
    {OWNER_STANDARD, CAUSE_MAPS,
     "java.util.HashMap java.util.LinkedHashMap java.util.TreeMap java.util.concurrent.ConcurrentHashMap"},
    {OWNER_STANDARD, CAUSE_CHANNELS_AND_LOCKS,
     "java.util.concurrent.locks java.lang.Object.wait System.Threading.Monitor"},
    {OWNER_STANDARD, CAUSE_COPYING, "java.lang.System.arraycopy java.util.Arrays.copyOf*"},
    {OWNER_LIBRARY, CAUSE_NONE,
     "org.apache org.springframework org.eclipse org.hibernate org.slf4j org.junit org.jboss org.glassfish "
     "org.openjdk org.postgresql org.jetbrains org.gradle org.mozilla org.json org.bouncycastle com.google "
     "com.fasterxml com.mysql com.mongodb com.zaxxer com.amazonaws com.typesafe com.twitter com.codahale "
     "software.amazon io.netty io.grpc io.vertx io.micrometer io.opentelemetry io.opencensus io.prometheus "
     "io.reactivex io.undertow io.quarkus io.pyroscope ch.qos net.bytebuddy one.profiler jakarta kotlinx "
     "akka org.xerial com.yammer com.github.benmanes com.squareup io.ktor it.unimi reactor okhttp3 okio "
     "Datadog Newtonsoft Serilog Npgsql Grpc Google StackExchange Dapper"},
    {0},
};

static const struct directory directories[] = {
    {"/lib/jvm/", OWNER_RUNTIME},
    {0},
};

/* Returns where the class starts in "java.util.HashMap.get" or "java/util/HashMap.get", or 0. */
static size_t class_offset(const char *name)
{
    const size_t length = strcspn(name, "(<[: ");
    for (size_t at = 1; at < length; at++)
        if ((name[at] == '.' || name[at] == '/') && isupper((unsigned char)name[at + 1]))
            return strpbrk(name + at + 1, ".;:") ? at + 1 : 0;
    return 0;
}

/* Returns what follows the return type in HotSpot's "long shop.Cart.total(int)", or NULL for any other form.
 */
static const char *hotspot_method(const char *name)
{
    const char *space = name + strcspn(name, " (<:");
    if (*space != ' ' || !text_ends(space, ")"))
        return NULL;
    const char *method = space + 1;
    const size_t length = strcspn(method, " (:");
    return method[length] == '(' && memchr(method, '.', length) ? method : NULL;
}

/* A profile of allocations ends each stack in the class that was allocated: "byte[]", "java.lang.String". */
static bool is_allocated_class(const char *name)
{
    const size_t length = strcspn(name, "./[(: ");
    if (name[length] == '[')
        return text_ends(name, "[]") &&
               text_among("boolean byte char short int long float double", name, length);
    return name[length] && strchr("./", name[length]) && !strpbrk(name, "(: ") &&
           (text_ends(name, "[]") || text_starts(name, "java.lang.") || text_starts(name, "java.util."));
}

static const char *claims_name(const char *name)
{
    const char *method = hotspot_method(name);
    return method                                                                        ? method
           : text_starts(name, "|lm:") || class_offset(name) || is_allocated_class(name) ? name
                                                                                         : NULL;
}

static struct verdict judge_name(struct origins *origins, const char *name, struct source source)
{
    (void)source;
    name = hotspot_method(name) ? hotspot_method(name) : name;
    if (!class_offset(name) && is_allocated_class(name))
        return verdict_settle(origins, OWNER_STANDARD, "the allocator", strlen("the allocator"));
    /* perf's agents write a JVM signature, and Datadog puts the .NET assembly first. */
    const bool has_assembly = text_starts(name, "|lm:");
    if (has_assembly)
        name += strlen("|lm:");
    else if (*name == 'L' && islower((unsigned char)name[1]) && strchr(name, '/'))
        name++;
    buffer_cut(&origins->scratch, 0);
    buffer_add_bytes(&origins->scratch, name, strcspn(name, " (!"));
    for (char *at = origins->scratch.bytes; (at = strchr(at, '/'));)
        *at = '.';
    name = buffer_text(&origins->scratch);

    size_t length = 0;
    const struct lexicon_rule *rule = runtimes_find_word(origins, WORDS_CLASSES, name, ".$;_", &length);
    const size_t class = class_offset(name);
    if (has_assembly)
        length = strlen(name);
    else if (!rule || rule->owner == OWNER_STANDARD)
        length = class ? class - 1 : length;
    else if (name[length] == '.' && text_among("org.apache org.eclipse com.google", name, length))
        length += 1 + strcspn(name + length + 1, ".");
    /* Its frames only pass the call on, so the lambda's body stands right below its caller. */
    if (!rule && strstr(name, "$$Lambda"))
        return verdict_settle(origins, OWNER_RUNTIME, "", 0);
    struct verdict verdict = verdict_settle(origins, rule ? rule->owner : OWNER_USER, name, length);
    verdict.origin.cause = rule ? rule->cause : CAUSE_NONE;
    return verdict;
}

/* What async-profiler puts where it could not walk the stack. */
static const struct stand_in_name stand_ins[] = {
    {"unknown_Java", STAND_IN_UNWALKED},
    {"not_walkable_Java", STAND_IN_UNWALKED},
    {"unknown_not_Java", STAND_IN_UNWALKED},
    {"not_walkable_not_Java", STAND_IN_UNWALKED},
    {0},
};

static enum wait wait_of_method(const char *name)
{
    static const struct {
        const char *start;
        enum wait wait;
    } methods[] = {{"java.lang.Thread.sleep", WAIT_SLEEP},
                   {"java.lang.Thread.join", WAIT_GROUP},
                   {"java.lang.Object.wait", WAIT_COND},
                   {"jdk.internal.misc.Unsafe.park", WAIT_UNKNOWN},
                   {"sun.misc.Unsafe.park", WAIT_UNKNOWN}};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (text_starts(name, methods[i].start))
            return methods[i].wait;
    return WAIT_NONE;
}

static const char *explain(const char *name)
{
    if (strstr(name, "$$Lambda"))
        return "The JVM made this class for a lambda or a method reference. The code is in what it calls.";
    if (strstr(name, ".lambda$"))
        return "The body of a lambda, in the method whose name follows lambda$.";
    if (text_starts(name, "java.lang.invoke."))
        return "The JVM's own steps between a call and a lambda, a method handle or a joining of strings.";
    return text_is_one_of(name, "java.lang.Object.wait0 jdk.internal.misc.Unsafe.park")
               ? "Where a thread waits. Its callers say for what."
               : NULL;
}

static const char *advise(const struct profile *profile, enum advice_topic topic)
{
    if (!text_equal(profile->runtime, PROFILE_RUNTIME_JVM))
        return NULL;
    return topic == ADVICE_WAITS ? "asprof -e wall, or java -XX:StartFlightRecording:settings=profile"
           : topic == ADVICE_RUNTIME_NAME ? "the JVM and the system"
                                          : NULL;
}

const struct runtime runtime_managed = {
    .execution = EXECUTION_BYTECODE,
    .extensions = "java kt scala groovy clj cs fs",
    .claims_name = claims_name,
    .words = {[WORDS_SYMBOLS] = symbols, [WORDS_CLASSES] = classes, [WORDS_BINARIES] = binaries},
    .directories = directories,
    .judge_name = judge_name,
    .wait_of_function = wait_of_method,
    .stand_ins = stand_ins,
    .explain = explain,
    .advise = advise,
};
