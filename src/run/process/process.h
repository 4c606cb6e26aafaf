/* One child, in a process group of its own, with its pipes. No call blocks. */
#ifndef STOCHGATE_RUN_PROCESS_PROCESS_H
#define STOCHGATE_RUN_PROCESS_PROCESS_H

#include <poll.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/system/clock.h"
#include "base/text/names.h"
#include "base/text/span.h"

enum { PROCESS_MOST_OUTPUT = 16 << 20, PROCESS_STREAMS = 3 };

/* Where a command runs, and how its environment differs there. */
struct process_site {
    const char *directory; /* NULL for our own */
    struct names settings; /* each NAME=VALUE, or a bare NAME to remove */
    const char *replay;    /* a line of shell by which a person gets to such a place; or NULL */
};

struct process_config {
    char *const *arguments, *const *environment;
    struct span input; /* borrowed until the process ends; with none it reads /dev/null */
    const struct process_site *site; /* or NULL */
    bool discards_output;
    bool joins_output; /* to standard error */
    double timeout;    /* in seconds; may be infinite */
};

enum end_cause { CAUSE_EXIT, CAUSE_SIGNAL, CAUSE_TIMEOUT, CAUSE_FLOOD, CAUSE_TERMINAL };

/* The spans hold until the process is released. */
struct process_end {
    enum end_cause cause;
    int code; /* the exit status, or the signal */
    struct span output;
    struct span diagnostics; /* the last few pages of standard error */
    double wall_seconds, cpu_seconds, peak_bytes;
};

/* A zeroed process is idle, and so is one that has ended. */
struct process {
    pid_t id;
    int pipes[PROCESS_STREAMS]; /* by the child's descriptor; negative once closed */
    struct span input;
    struct buffer output, diagnostics;
    double started, exited; /* `exited` is 0 until then */
    double deadline;        /* by which process_advance() has something to do */
    bool stopping, killed;
    enum end_cause cause;
};

bool process_start(struct process *process, const struct process_config *config,
                   struct error *error);

/* Lists and counts the open pipes: what to wait for, besides SIGCHLD and the deadline. */
size_t process_prepare_poll(const struct process *process, struct pollfd *polls);

/* Acts on what poll() found. True, with `end` filled, once the process and its group are gone. */
bool process_advance(struct process *process, const struct pollfd *polls, struct process_end *end);

/* Asks the group to end; process_advance() kills it a moment later. */
void process_stop(struct process *process, enum end_cause cause);

/* Once it has ended, and before it is started again. */
void process_release(struct process *process);

#endif
