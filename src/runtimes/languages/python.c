/* Python. */
#include "ptui/base/text.h"
#include "runtimes/runtime.h"

static const struct lexicon_rule symbols[] = {
    {OWNER_RUNTIME, CAUSE_GC, "gc_collect* _PyGC_Collect* PyGC_Collect _Py_RunGC"},
    {OWNER_RUNTIME, CAUSE_ALLOCATION,
     "_PyObject_Malloc _PyObject_Free PyObject_Malloc PyObject_Free PyMem_*"},
    {OWNER_RUNTIME, CAUSE_CHANNELS_AND_LOCKS, "take_gil drop_gil"},
    {OWNER_RUNTIME, CAUSE_NONE, "_Py* PyEval_* PyObject_* PyRun_* Py_* pymain_*"},
    {0},
};

static const struct lexicon_rule binaries[] = {
    {OWNER_RUNTIME, CAUSE_NONE, "python python2* python3* libpython* pypy*"},
    {0},
};

static const struct lexicon_rule modules[] = {
    {OWNER_STANDARD, CAUSE_NONE,
     "abc argparse ast asyncio base64 codecs collections concurrent contextlib copy csv ctypes dataclasses "
     "datetime decimal email encodings enum functools glob gzip hashlib heapq http importlib inspect json "
     "logging multiprocessing os pathlib pickle posixpath queue random re runpy selectors shutil socket "
     "socketserver sqlite3 sre_compile sre_parse ssl subprocess tempfile threading traceback typing unittest "
     "urllib uuid weakref xml zipfile _collections_abc _weakrefset _strptime bisect bz2 configparser difflib "
     "fnmatch fractions genericpath gettext ipaddress linecache lzma pkgutil pprint reprlib shlex tarfile "
     "textwrap tokenize zipimport"},
    {OWNER_LIBRARY, CAUSE_NONE,
     "numpy pandas scipy sklearn torch tensorflow matplotlib django flask werkzeug jinja2 fastapi starlette "
     "uvicorn gunicorn aiohttp requests urllib3 sqlalchemy pydantic celery click rich textual yaml boto3 "
     "botocore _pytest pluggy pkg_resources certifi"},
    {0},
};

static const struct directory directories[] = {
    {"site-packages/", OWNER_LIBRARY},
    {"dist-packages/", OWNER_LIBRARY},
    {"lib/python2", OWNER_STANDARD, 1},
    {"lib/python3", OWNER_STANDARD, 1},
    {"lib64/python3", OWNER_STANDARD, 1},
    {"<frozen ", OWNER_STANDARD},
    {0},
};

static bool claims_path(const char *path)
{
    return text_starts(path, "<frozen ");
}

/* py-spy leaves out the directory that a module was found in. */
static struct verdict judge_script(struct origins *origins, const char *path)
{
    size_t length = 0;
    const struct lexicon_rule *rule = runtimes_find_word(origins, WORDS_MODULES, path, "/.", &length);
    return verdict_settle(origins, rule ? rule->owner : OWNER_USER, path, length);
}

static const char *advise(const struct profile *profile, enum advice_topic topic)
{
    return topic == ADVICE_UNSTATED_TIME && text_equal(profile->runtime, PROFILE_RUNTIME_PYTHON)
               ? "py-spy leaves out threads that sleep or wait, unless it is given --idle."
               : NULL;
}

const struct runtime runtime_python = {
    .execution = EXECUTION_SCRIPT,
    .extensions = "py pyx",
    .claims_path = claims_path,
    .words = {[WORDS_SYMBOLS] = symbols, [WORDS_MODULES] = modules, [WORDS_BINARIES] = binaries},
    .directories = directories,
    .judge_script = judge_script,
    .top_level = "<module>",
    .advise = advise,
};
