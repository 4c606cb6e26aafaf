/* Simulated models and groups, whose true scores are known by formula. */
#ifndef STOCHGATE_CALIBRATION_MODELS_H
#define STOCHGATE_CALIBRATION_MODELS_H

#include <gsl/gsl_rng.h>
#include <stdbool.h>

/* What decides one row. */
struct attempt {
    gsl_rng *rng;
    double position; /* uniform from 0 to 1; it picks the right answer */
    double noise;    /* a standard normal */
    double skill;
};

struct answer {
    double label, prediction;
};

struct model {
    const char *name, *score;
    struct answer (*answer)(const struct model *model, struct attempt attempt);
    double (*truth)(const struct model *model, double skill);
    double parameter; /* the share of positives, or the number of classes */
    bool lower;       /* is better */
};

enum { ALL_MODELS = 25 };
extern const struct model models[ALL_MODELS];

/* The baseline's and the candidate's. */
#define HIGH_SKILL 2.5
#define LOW_SKILL 2.0

/* The answers to `similarity` count the right words among this many. */
enum { ANSWER_WORDS = 10 };

#endif
