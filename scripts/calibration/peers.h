/* The methods that other tools gate with, on the harness's own draws. */
#ifndef STOCHGATE_CALIBRATION_PEERS_H
#define STOCHGATE_CALIBRATION_PEERS_H

#include "trial.h"

enum peer { PEER_WELCH, PEER_KS, PEER_MANN_WHITNEY, PEER_THRESHOLD, PEER_COUNT };

extern const char *const peer_names[PEER_COUNT];

/* They take every row as an independent value. */
struct peers {
    const struct trial *trial;
    double *sorted[SIDE_COUNT];
    double *u_tail; /* the exact P(U >= u); NULL where both sides are large */
};

void peers_open(struct peers *peers, const struct trial *trial);

/* Sets fired[peer] if that peer finds any slice higher at a one-sided `level`, shared equally
 * between the slices. The threshold fires where a mean is up by over 5%. */
void peers_judge(struct peers *peers, double level, bool fired[PEER_COUNT]);

void peers_close(struct peers *peers);

#endif
