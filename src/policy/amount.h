/* Readers for numbers in every form that a policy writes them: 5, 5%, 2pp, 3ms. */
#ifndef STOCHGATE_POLICY_AMOUNT_H
#define STOCHGATE_POLICY_AMOUNT_H

#include "policy/key_table.h"
#include "policy/settings.h"

/* An amount in which no form is given. */
struct amount amount_blank(const char *text);

/* The value of "0.95" or "95%"; false for any other text. */
bool amount_parse_plain(const char *text, double *value, bool *percent);

/* clause_refuse(), with advice on commas. */
bool clause_refuse_number(const struct clause *clause, const char *wanted);

/* Readers, by the type of their target. */
bool clause_amount(const struct clause *clause, void *amount);
bool clause_amount_or_off(const struct clause *clause, void *amount);
bool clause_limit(const struct clause *clause, void *limit);    /* `off` leaves no limit */
bool clause_share(const struct clause *clause, void *a_double); /* 0 to 1, or 0% to 100% */
bool clause_count(const struct clause *clause, void *a_size);

#endif
