/* Takes the runs of a schedule, from their commands or from a tape, and keeps their rows. */
#ifndef STOCHGATE_RUN_SAMPLER_H
#define STOCHGATE_RUN_SAMPLER_H

#include <stdio.h>

#include "policy/policy.h"
#include "run/process/launcher.h"
#include "run/records/stored.h"
#include "run/schedule/budget.h"
#include "run/tape/tape.h"
#include "run/trees/scratch.h"

struct sampler_progress {
    size_t look; /* 0 while it warms up */
    size_t done, total;
    double started;
};

struct sampler_watcher {
    bool (*prepare)(void *context, struct error *error); /* once, before any command starts */
    void (*progress)(void *context);
    void (*failure)(void *context, const struct run *run, const struct response *response);
    void *context;
};

struct sampler_config {
    struct launcher_config launcher;
    struct schedule_config schedule; /* the sampler sets `cases` and `has_baseline` */
    struct tape_config tape;
    struct budget budget;
    size_t jobs;
    const char *output;          /* or NULL */
    const struct policy *policy; /* for the outcomes of its rules */
    struct redactor *redactor;
    const struct request *request;
    struct response_reader reader; /* the sampler sets `request` and `redactor` */
    struct sampler_watcher watcher;
};

struct sampler {
    struct sampler_config config;
    struct redactor *redactor;
    struct storer storer;
    struct cases cases;
    struct names renamed_cases; /* as in struct input_options */
    struct schedule schedule;
    struct launcher launcher;
    struct tape tape;
    struct sampler_progress progress;
    struct scratch scratch; /* holds each STOCHGATE_OUT, while commands run */
    size_t rounds;          /* that have begun */
    double started;         /* when the first did */
    FILE *output;
    const struct run *latest; /* of those written to the output */
    bool out_of_order, warmed_up;
    size_t taken, failed, row_bytes;
    size_t silent;      /* runs that succeeded and printed nothing */
    size_t unreadable;  /* runs that failed by response_is_unreadable() */
    struct buffer rows; /* of all runs taken, in the order of the schedule */
    bool redacted;      /* some that were replayed have lost secrets, so `rows` are all as stored */
    struct arena arena;
};

/* Starts no command and writes nothing. Call sampler_close() whatever the outcome, and do not move
 * the sampler until then. */
bool sampler_open(struct sampler *sampler, const struct sampler_config *config,
                  struct error *error);

/* Takes the runs of the next look, or as many as the budget allows. What was taken is in the tape
 * and the output even after an error or an interruption. An interruption is no error: ask
 * signals_interruption(). */
bool sampler_take(struct sampler *sampler, size_t look, struct error *error);

/* Under a budget: whether there is time, and room, for a look after this one. */
bool sampler_can_go_on(const struct sampler *sampler, size_t look);

/* Closes the output, once. If runs finished out of turn, a regular file is put in order. */
bool sampler_finish(struct sampler *sampler, struct error *error);
void sampler_close(struct sampler *sampler);

#endif
