/* Signals as events that poll() can wait for. Watches may nest. */
#ifndef STOCHGATE_RUN_PROCESS_SIGNALS_H
#define STOCHGATE_RUN_PROCESS_SIGNALS_H

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>

/* Catches the end of a child, and the signals that ask a program to stop. False with errno. */
bool signals_watch(void);

/* As poll(), but a signal since the last call also ends the wait. The list needs a spare item. */
void signals_poll(struct pollfd *polls, size_t count, int milliseconds);

/* The latest signal that asked to stop, or 0. It outlasts the watch. */
int signals_interruption(void);

/* Puts the earlier handlers back. */
void signals_unwatch(void);

/* A pipe that no child inherits, and whose end `own` never blocks. False with errno. */
bool signals_open_pipe(int ends[2], int own);

#endif
