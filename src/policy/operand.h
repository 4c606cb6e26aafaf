/* Readers for what a rule compares with. The target of each is a struct operands. */
#ifndef STOCHGATE_POLICY_OPERAND_H
#define STOCHGATE_POLICY_OPERAND_H

#include "policy/key_table.h"

bool clause_operand(const struct clause *clause, void *operands);
bool clause_operands(const struct clause *clause, void *operands);
/* The same, but `a, b` is taken for a list that lacks its brackets. */
bool clause_listed_operands(const struct clause *clause, void *operands);
bool clause_number_operand(const struct clause *clause, void *operands);
bool clause_length_operand(const struct clause *clause, void *operands);
/* None is empty, since every text holds the empty one. */
bool clause_text_operands(const struct clause *clause, void *operands);
bool clause_patterns(const struct clause *clause, void *operands);

#endif
