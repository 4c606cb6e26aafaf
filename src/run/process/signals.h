/* Signals as events that poll() can wait for. Only one watch can be on at a time. */
#ifndef STOCHGATE_RUN_PROCESS_SIGNALS_H
#define STOCHGATE_RUN_PROCESS_SIGNALS_H

#include <stdbool.h>

/* Catches the end of a child, and the signals that ask a program to stop. False with errno. */
bool signals_watch(void);

/* Readable from when a signal comes until signals_clear(). */
int signals_descriptor(void);
void signals_clear(void);

/* The latest signal that asked to stop, or 0. It outlasts the watch. */
int signals_interruption(void);

/* Puts the earlier handlers back. */
void signals_unwatch(void);

/* A pipe that no child inherits, and whose end `own` never blocks. False with errno. */
bool signals_open_pipe(int ends[2], int own);

#endif
