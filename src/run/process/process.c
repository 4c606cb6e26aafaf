/* For wait4(), the only way to learn what one child used. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "run/process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory/memory.h"
#include "run/process/signals.h"

extern char **environ; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

enum {
    READ_SIZE = 64 << 10,
    KEPT_DIAGNOSTICS = 16 << 10, /* far more than is shown, so that a secret is seen whole */
    LAST_READS = 17,             /* a pipe holds at most 1 MiB */
};

/* Seconds between SIGTERM and SIGKILL, in which a command can clean up. */
static const double GRACE = 1;

#ifdef __APPLE__
static const double MAXRSS_BYTES = 1;
#else
static const double MAXRSS_BYTES = 1024;
#endif

static void close_pipe(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void close_pipes(int descriptors[PROCESS_STREAMS])
{
    for (int stream = 0; stream < PROCESS_STREAMS; stream++)
        close_pipe(&descriptors[stream]);
}

/* This and spawn() give 0 or an errno value. */
static int open_pipes(struct process *process, const struct process_config *config,
                      int theirs[PROCESS_STREAMS])
{
    const bool wanted[PROCESS_STREAMS] = {config->input.length > 0, !config->discards_output, true};
    for (int stream = 0; stream < PROCESS_STREAMS; stream++)
        process->pipes[stream] = theirs[stream] = -1;
    for (int stream = 0; stream < PROCESS_STREAMS; stream++) {
        int ends[2], own = stream == STDIN_FILENO;
        if (!wanted[stream])
            continue;
        if (!signals_open_pipe(ends, own))
            return errno;
        process->pipes[stream] = ends[own];
        theirs[stream] = ends[!own];
    }
    return 0;
}

static int spawn(struct process *process, const struct process_config *config,
                 const int theirs[PROCESS_STREAMS])
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&actions) != 0 || posix_spawnattr_init(&attributes) != 0)
        memory_exhausted();
    int failure = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    for (int stream = 0; !failure && stream < PROCESS_STREAMS; stream++)
        failure = theirs[stream] >= 0
                      ? posix_spawn_file_actions_adddup2(&actions, theirs[stream], stream)
                      : posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    if (!failure && config->joins_output)
        failure = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    process->started = clock_seconds();
    if (!failure)
        failure = posix_spawnp(&process->id, config->arguments[0], &actions, &attributes,
                               config->arguments, config->environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static bool is_changed(const struct process_site *site, const char *setting)
{
    size_t length = strcspn(setting, "=");
    for (size_t i = 0; i < site->settings.count; i++)
        if (strcspn(site->settings.items[i], "=") == length &&
            strncmp(site->settings.items[i], setting, length) == 0)
            return true;
    return false;
}

static struct names environment_at_site(const struct process_config *config)
{
    const struct process_site *site = config->site;
    struct names environment = {0};
    for (char *const *setting = config->environment; setting && *setting; setting++)
        if (!is_changed(site, *setting))
            names_add(&environment, *setting);
    for (size_t i = 0; i < site->settings.count; i++)
        if (strchr(site->settings.items[i], '='))
            names_add(&environment, site->settings.items[i]);
    names_add(&environment, NULL);
    return environment;
}

/* posix_spawnp() finds the program from our directory and by our PATH, so we go to the site for a
 * moment. No other thread runs meanwhile. */
static int spawn_at_site(struct process *process, struct process_config config,
                         const int theirs[PROCESS_STREAMS])
{
    const char *directory = config.site->directory;
    struct names environment = environment_at_site(&config);
    char **own_environment = environ;
    int home = directory ? open(".", O_RDONLY | O_CLOEXEC) : -1;
    int failure = directory && (home < 0 || chdir(directory) != 0) ? errno : 0;
    config.environment = environ = (char **)environment.items;
    if (!failure)
        failure = spawn(process, &config, theirs);
    environ = own_environment;
    if (home >= 0 && fchdir(home) != 0)
        failure = errno;
    close_pipe(&home);
    names_release(&environment);
    return failure;
}

bool process_start(struct process *process, const struct process_config *config,
                   struct error *error)
{
    *process = (struct process){.input = config->input};
    int theirs[PROCESS_STREAMS];
    int failure = open_pipes(process, config, theirs);
    if (!failure)
        failure =
            config->site ? spawn_at_site(process, *config, theirs) : spawn(process, config, theirs);
    close_pipes(theirs);
    process->deadline = process->started + config->timeout;
    if (!failure)
        return true;
    close_pipes(process->pipes);
    process->id = 0;
    bool crowded = failure == EMFILE || failure == ENFILE || failure == EAGAIN;
    return error_set(error, "cannot start '%s': %s; %s", config->arguments[0], strerror(failure),
                     crowded ? "lower --jobs" : "check the command and --shell");
}

size_t process_prepare_poll(const struct process *process, struct pollfd *polls)
{
    size_t count = 0;
    for (int stream = 0; stream < PROCESS_STREAMS; stream++)
        if (process->pipes[stream] >= 0)
            polls[count++] = (struct pollfd){.fd = process->pipes[stream],
                                             .events = stream == STDIN_FILENO ? POLLOUT : POLLIN};
    return count;
}

void process_stop(struct process *process, enum end_cause cause)
{
    if (process->stopping)
        return;
    process->stopping = true;
    process->cause = cause;
    process->deadline = clock_seconds() + GRACE;
    kill(-process->id, SIGTERM);
    kill(-process->id, SIGCONT);
}

/* A child need not read its input. */
static void feed(struct process *process)
{
    ssize_t size = write(process->pipes[STDIN_FILENO], process->input.text, process->input.length);
    if (size > 0)
        process->input = span_after(process->input, (size_t)size);
    if (!process->input.length || (size < 0 && errno != EAGAIN && errno != EINTR))
        close_pipe(&process->pipes[STDIN_FILENO]);
}

static void keep_diagnostics(struct process *process, struct span block)
{
    struct buffer *kept = &process->diagnostics;
    buffer_add(kept, block.text, block.length);
    if (kept->length / 2 <= KEPT_DIAGNOSTICS)
        return;
    memmove(kept->bytes, kept->bytes + kept->length - KEPT_DIAGNOSTICS, KEPT_DIAGNOSTICS);
    buffer_truncate(kept, KEPT_DIAGNOSTICS);
}

static void keep_output(struct process *process, struct span block)
{
    if (process->output.length + block.length <= PROCESS_MOST_OUTPUT) {
        buffer_add(&process->output, block.text, block.length);
        return;
    }
    close_pipe(&process->pipes[STDOUT_FILENO]);
    process_stop(process, CAUSE_FLOOD);
}

/* Gives whether more may be waiting. */
static bool drain(struct process *process, int stream)
{
    char block[READ_SIZE];
    if (process->pipes[stream] < 0)
        return false;
    ssize_t size = read(process->pipes[stream], block, sizeof block);
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR))
        close_pipe(&process->pipes[stream]);
    if (size <= 0)
        return false;
    (stream == STDOUT_FILENO ? keep_output : keep_diagnostics)(process,
                                                               (struct span){block, (size_t)size});
    return true;
}

/* The child is left unreaped, so that no other process can take its id before the group is
 * killed. A child that uses the terminal is stopped by the system for good, so it is ended. */
static void look_for_exit(struct process *process)
{
    siginfo_t status = {0};
    if (waitid(P_PID, (id_t)process->id, &status, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) != 0 ||
        !status.si_pid)
        return;
    if (status.si_code != CLD_STOPPED)
        process->exited = clock_seconds();
    else if (status.si_status == SIGTTIN || status.si_status == SIGTTOU)
        process_stop(process, CAUSE_TERMINAL);
}

static void pass_deadline(struct process *process)
{
    if (!process->stopping) {
        process_stop(process, CAUSE_TIMEOUT);
        return;
    }
    kill(-process->id, SIGKILL);
    kill(process->id, SIGKILL);
    process->killed = true;
    process->deadline = INFINITY;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void finish(struct process *process, struct process_end *end)
{
    kill(-process->id, SIGKILL);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        for (int i = 0; i < LAST_READS && drain(process, stream); i++)
            continue;
    close_pipes(process->pipes);
    int status = 0;
    struct rusage use = {0};
    wait4(process->id, &status, 0, &use);
    process->id = 0;
    enum end_cause own_cause = WIFSIGNALED(status) ? CAUSE_SIGNAL : CAUSE_EXIT;
    *end = (struct process_end){
        .cause = process->stopping ? process->cause : own_cause,
        .code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
        .output = {buffer_string(&process->output), process->output.length},
        .diagnostics = {buffer_string(&process->diagnostics), process->diagnostics.length},
        .wall_seconds = process->exited - process->started,
        .cpu_seconds = seconds_of(use.ru_utime) + seconds_of(use.ru_stime),
        .peak_bytes = (double)use.ru_maxrss * MAXRSS_BYTES,
    };
}

/* A shell dies of SIGTERM at once. Its children still get the time to clean up, for as long as they
 * hold its pipes open. */
bool process_advance(struct process *process, const struct pollfd *polls, struct process_end *end)
{
    if (process->pipes[STDIN_FILENO] >= 0 && (polls++)->revents)
        feed(process);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (process->pipes[stream] >= 0 && (polls++)->revents)
            drain(process, stream);
    if (process->exited == 0)
        look_for_exit(process);
    if ((process->exited == 0 || process->stopping) && clock_seconds() >= process->deadline)
        pass_deadline(process);
    bool lingers = process->stopping && !process->killed &&
                   (process->pipes[STDOUT_FILENO] >= 0 || process->pipes[STDERR_FILENO] >= 0);
    if (process->exited == 0 || lingers)
        return false;
    finish(process, end);
    return true;
}

void process_release(struct process *process)
{
    buffer_release(&process->output);
    buffer_release(&process->diagnostics);
}
