/* The slips that people make in YAML, told in their terms rather than the parser's. */
#ifndef STOCHGATE_BASE_YAML_MISTAKES_H
#define STOCHGATE_BASE_YAML_MISTAKES_H

#include <yaml.h>

#include "base/error.h"

/* Fills the error for a parser that failed on `text`, and gives false. */
bool yaml_explain_syntax(const yaml_parser_t *parser, const char *text, struct place place,
                         struct error *error);

/* Refuses a scalar that is valid YAML but cannot mean what its writer meant. */
bool yaml_check_scalar(const yaml_event_t *event, struct place place, struct error *error);

#endif
