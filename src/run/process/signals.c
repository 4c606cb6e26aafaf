#include "run/process/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/compiler.h"

static const int WATCHED[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};

/* A handler can reach nothing but a global. */
static struct {
    int wake[2], depth;
    volatile sig_atomic_t interruption;
    struct sigaction earlier[COUNT_OF(WATCHED)];
    sigset_t earlier_mask;
} watch; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static void handle(int number)
{
    int saved = errno;
    if (number != SIGCHLD)
        watch.interruption = number;
    /* If the pipe is full the write fails, but poll() wakes all the same. */
    ssize_t ignored = write(watch.wake[1], "", 1);
    (void)ignored;
    errno = saved;
}

bool signals_open_pipe(int ends[2], int own)
{
    if (pipe(ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    fcntl(ends[own], F_SETFL, O_NONBLOCK);
    return true;
}

bool signals_watch(void)
{
    if (!watch.depth && !signals_open_pipe(watch.wake, 0))
        return false;
    if (watch.depth++)
        return true;
    fcntl(watch.wake[1], F_SETFL, O_NONBLOCK);
    struct sigaction action = {.sa_handler = handle, .sa_flags = SA_RESTART};
    sigset_t watched;
    sigemptyset(&action.sa_mask);
    sigemptyset(&watched);
    for (size_t i = 0; i < COUNT_OF(WATCHED); i++) {
        sigaction(WATCHED[i], NULL, &watch.earlier[i]);
        bool under_nohup = WATCHED[i] == SIGHUP && watch.earlier[i].sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(WATCHED[i], &action, NULL);
        sigaddset(&watched, WATCHED[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &watched, &watch.earlier_mask);
    return true;
}

void signals_poll(struct pollfd *polls, size_t count, int milliseconds)
{
    polls[count] = (struct pollfd){.fd = watch.wake[0], .events = POLLIN};
    if (poll(polls, (nfds_t)count + 1, milliseconds) >= 0 && !polls[count].revents)
        return;
    char bytes[256];
    while (read(watch.wake[0], bytes, sizeof bytes) == (ssize_t)sizeof bytes)
        continue;
}

int signals_interruption(void)
{
    return watch.interruption;
}

void signals_unwatch(void)
{
    if (--watch.depth)
        return;
    pthread_sigmask(SIG_SETMASK, &watch.earlier_mask, NULL);
    for (size_t i = 0; i < COUNT_OF(WATCHED); i++)
        sigaction(WATCHED[i], &watch.earlier[i], NULL);
    close(watch.wake[0]);
    close(watch.wake[1]);
}
