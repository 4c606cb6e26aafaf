#include "trial.h"

#include <gsl/gsl_randist.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory/buffer.h"
#include "base/memory/memory.h"
#include "formats/input.h"

/* Few clusters are large enough to have a tail of their own; many would take too long. */
enum { FEW_CLUSTERS = 20, LARGE_CLUSTER = 10, SMALL_CLUSTER = 2 };

_Noreturn void harness_stop(const char *message)
{
    fprintf(stderr, "calibration: %s\n", message);
    _Exit(2);
}

const double *harness_read(struct table *table, const char *path, const char *name)
{
    struct request request = {0};
    struct input_options options = {.candidate = {&path, 1}, .threads = 1};
    struct table unused = {0};
    struct error error;
    request_add(&request, name, KEEP_NUMBERS);
    if (!input_read(&options, &request, &unused, table, &error))
        harness_stop(error.message);
    request_release(&request);
    if (!table_find(table, name))
        harness_stop(arena_printf(&table->arena, "%s has no column '%s'", path, name));
    return table_find(table, name)->numbers;
}

static size_t rows_each(const struct trial_form *form)
{
    if (form->shape->layout != LAYOUT_CLUSTERED)
        return 1;
    return form->size.baseline + form->size.candidate <= FEW_CLUSTERS && !form->grows
               ? LARGE_CLUSTER
               : SMALL_CLUSTER;
}

void trial_add_labels(struct table *table, const char *name, size_t run)
{
    struct column *column = table_add_column(table, name);
    column->labels = memory_array(table->row_count, sizeof *column->labels);
    for (size_t row = 0; row < table->row_count; row++) {
        char text[32];
        int length = snprintf(text, sizeof text, "%zu", row / run);
        column->labels[row] = dictionary_add(&column->texts, text, (size_t)length);
    }
}

double *trial_add_numbers(struct trial *trial, enum side_index side, const char *name)
{
    struct column *column = table_add_column(&trial->tables[side], name);
    column->numbers = memory_zeroed(trial->tables[side].row_count, sizeof *column->numbers);
    return column->numbers;
}

static void make_table(struct trial *trial, enum side_index side, size_t count)
{
    const struct trial_form *form = &trial->form;
    struct table *table = &trial->tables[side];
    trial->slice_rows[side] = count * rows_each(form);
    table_add_file(table, "simulated", "csv");
    for (size_t row = 0; row < form->slices * trial->slice_rows[side]; row++)
        table_count_row(table, row + 1);
    trial->values[side] = trial_add_numbers(trial, side, "value");
    trial_add_labels(table, "slice", trial->slice_rows[side]);
    if (form->separate)
        table->defaults.identity = "slice";
    if (form->shape->layout != LAYOUT_PLAIN)
        trial_add_labels(table, "unit", rows_each(form));
}

static void load_policy(struct trial *trial)
{
    static const char *const layouts[] = {"", "pair_by: unit\n", "cluster_by: unit\n"};
    const struct trial_form *form = &trial->form;
    struct error error;
    int ends[2];
    if (pipe(ends) != 0 || dprintf(ends[1], "%s\n%s%s", form->policy, layouts[form->shape->layout],
                                   form->slices > 1 ? "slice_by: slice\n" : "") < 0)
        harness_stop("cannot make a pipe for the policy");
    close(ends[1]);
    policy_init(&trial->policy);
    const char *path = arena_printf(&trial->policy.arena, "/dev/fd/%d", ends[0]);
    if (!policy_load(&trial->policy, path, &error) || !policy_finish(&trial->policy, &error) ||
        !(trial->gate = gate_open(&trial->policy, &error)))
        harness_stop(error.message);
    close(ends[0]);
}

void trial_open(struct trial *trial, struct trial_form form)
{
    *trial = (struct trial){.form = form, .rng = gsl_rng_alloc(gsl_rng_taus2)};
    if (!trial->rng)
        memory_exhausted();
    gsl_rng_set(trial->rng, (unsigned long)form.seed + 1);
    trial->options = (struct gate_options){.threads = 1, .verdict_only = true};
    make_table(trial, BASELINE, form.size.baseline);
    make_table(trial, CANDIDATE, form.size.candidate);
    load_policy(trial);
}

static void draw_side(struct trial *trial, enum side_index side, double scale)
{
    const struct data_shape *shape = trial->form.shape;
    struct draw draw = {trial->rng, scale, 0};
    for (size_t row = 0; row < trial->tables[side].row_count; row++) {
        if (shape->layout == LAYOUT_CLUSTERED && row % rows_each(&trial->form) == 0)
            draw.shared = gsl_ran_gaussian_ziggurat(trial->rng, 1);
        trial->values[side][row] = shape->draw(draw);
    }
}

void trial_draw(struct trial *trial, double scale)
{
    const struct data_shape *shape = trial->form.shape;
    if (shape->layout != LAYOUT_PAIRED) {
        draw_side(trial, BASELINE, 1);
        draw_side(trial, CANDIDATE, scale);
        return;
    }
    for (size_t row = 0; row < trial->tables[BASELINE].row_count; row++) {
        double shared = gsl_ran_gaussian_ziggurat(trial->rng, 1);
        trial->values[BASELINE][row] = shape->draw((struct draw){trial->rng, 1, shared});
        trial->values[CANDIDATE][row] = shape->draw((struct draw){trial->rng, scale, shared});
    }
}

const struct result *trial_judge(struct trial *trial)
{
    struct error error;
    result_release(&trial->result);
    trial->options.seed++;
    if (!gate_judge(trial->gate,
                    (struct gate_sides){&trial->tables[BASELINE], &trial->tables[CANDIDATE]},
                    &trial->options, &trial->result, &error))
        harness_stop(error.message);
    return &trial->result;
}

bool first_slice_is_flagged(const struct result *result)
{
    for (size_t i = 0; i < result->check_count; i++)
        if (result->checks[i].status >= STATUS_WARN &&
            strcmp(result->checks[i].subject.slice.values[0], "0") == 0)
            return true;
    return false;
}

void trial_close(struct trial *trial)
{
    result_release(&trial->result);
    gate_close(trial->gate);
    policy_release(&trial->policy);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        table_release(&trial->tables[side]);
    gsl_rng_free(trial->rng);
}
