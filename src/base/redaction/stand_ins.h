/* The secrets that one process has met, each with a stand-in that no other of them has. */
#ifndef STOCHGATE_BASE_REDACTION_STAND_INS_H
#define STOCHGATE_BASE_REDACTION_STAND_INS_H

#include "base/memory/dictionary.h"
#include "base/redaction/marker.h"

/* Zeroed, it is empty. */
struct stand_ins {
    struct dictionary secrets, shortest_tags;
    struct known_secret *known; /* by code in `secrets` */
    uint32_t *newest;           /* by code in `shortest_tags`: the last secret that has it */
};

/* Gives the secret's code, which counts from 0 in the order met. */
uint32_t stand_ins_learn(struct stand_ins *stand_ins, struct span secret);

/* Appends the stand-in. Its tag is as long as it takes to tell it from all that are known by now,
 * and stays the same from then on. */
void stand_ins_add(struct stand_ins *stand_ins, struct buffer *out, uint32_t code);

/* Appends `text` with each stand-in of a known secret replaced by it. A stand-in that several fit
 * loses its tag, as nothing can be said of it. */
void stand_ins_restore(const struct stand_ins *stand_ins, struct buffer *out, struct span text);

void stand_ins_release(struct stand_ins *stand_ins);

#endif
