/* What a column's name and values suggest. Only a starter policy may guess, and it says so. */
#ifndef STOCHGATE_CALIBRATE_STARTER_GUESS_H
#define STOCHGATE_CALIBRATE_STARTER_GUESS_H

#include "calibrate/starter/starter.h"

/* BETTER_SAME if the name says nothing. */
enum better guess_direction(const char *name);

/* Sets the slices, pairs and clusters that neither the format nor `given` has. */
void guess_grouping(struct starter *starter, const struct policy *given, const struct table *table);

#endif
