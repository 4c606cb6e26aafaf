/* usage: stopwatch COMMAND...
 * Runs the command, then writes its seconds, CPU seconds and peak bytes as the last line of
 * standard error. A child's peak starts at its parent's size, so the parent has to be as small as
 * this. */
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#ifdef __APPLE__
enum { RESIDENT_UNIT = 1 };
#else
enum { RESIDENT_UNIT = 1024 };
#endif

enum { EXIT_NOT_RUN = 127 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int count, char **arguments, char **environment)
{
    if (count < 2)
        return EXIT_NOT_RUN;
    pid_t child;
    double start = now();
    int status,
        failure = posix_spawnp(&child, arguments[1], NULL, NULL, arguments + 1, environment);
    if (failure || waitpid(child, &status, 0) < 0) {
        fprintf(stderr, "cannot run %s: %s\n", arguments[1], strerror(failure));
        return EXIT_NOT_RUN;
    }
    double seconds = now() - start;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    fprintf(stderr, "\n%.6f %.6f %.0f\n", seconds,
            seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
            (double)usage.ru_maxrss * RESIDENT_UNIT);
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_NOT_RUN;
}
