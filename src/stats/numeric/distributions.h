/* Tail probabilities from GSL, with the edges and sizes that it gets wrong taken care of. */
#ifndef STOCHGATE_STATS_NUMERIC_DISTRIBUTIONS_H
#define STOCHGATE_STATS_NUMERIC_DISTRIBUTIONS_H

#include <stddef.h>

/* P(T >= t) for Student's t; the statistic may be infinite. */
double student_tail(double t, double degrees);

/* The t at which student_tail() is p. */
double student_critical(double p, double degrees);

/* Of a sum of two variances, of which the one with `degrees` makes up `share`. */
double satterthwaite_degrees(double share, double degrees, double other_degrees);

/* P(X >= k) in n trials of chance p. k may be any number, whole or not. */
double binomial_tail(double k, double n, double p);

/* Many such tails of one p, each from the last. Set `p`, and zero the
 * rest. k and n are whole; from call to call k may not fall, and n may not rise. */
struct binomial_walk {
    double p, k, n;
    double mass, tail, least_tail; /* `mass` is P(X = k) */
};

double binomial_walk_to(struct binomial_walk *walk, double k, double n);

/* The normal deviate with the same upper tail as binomial_tail(); finite however far out. */
double binomial_deviate(double k, double n, double p);

/* A two-by-two table, by rows: `hits` of `count`, against `other_hits` of `other_count`. */
struct counts {
    size_t hits, count, other_hits, other_count;
};

/* The chance of as many hits or more if both rows are alike: Fisher's one-sided exact test. */
double hypergeometric_tail(struct counts counts);

#endif
