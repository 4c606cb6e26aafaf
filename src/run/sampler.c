#include "run/sampler.h"

#include <errno.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "run/process/pool.h"
#include "run/process/signals.h"
#include "run/records/rows.h"

enum { MOST_ROW_BYTES = 1 << 30 };

/* The runs of one look that no tape answers. */
struct batch {
    struct sampler *sampler;
    size_t *indexes; /* in the schedule */
    struct sampler_progress progress;
    double started;
};

static bool add_bans(struct redactor *redactor, const struct operands *banned, bool are_patterns,
                     struct error *error)
{
    for (size_t i = 0; i < banned->count; i++) {
        const struct operand *operand = &banned->items[i];
        if (operand->kind == OPERAND_LITERAL &&
            !redactor_add_ban(redactor, operand->text, are_patterns, operand->place, error))
            return false;
    }
    return true;
}

static bool open_redactor(struct sampler *sampler, const struct policy *policy, struct error *error)
{
    sampler->redactor = redactor_open(&policy->redact);
    for (size_t i = 0; i < policy->rule_count; i++) {
        const struct operands *operands = policy->rules[i].operands;
        if (!add_bans(sampler->redactor, &operands[PREDICATE_NOT_MATCHES], true, error) ||
            !add_bans(sampler->redactor, &operands[PREDICATE_NOT_CONTAINS], false, error))
            return false;
    }
    return true;
}

bool sampler_open(struct sampler *sampler, const struct sampler_order *order, struct error *error)
{
    *sampler = (struct sampler){.order = *order, .journal.path = order->output};
    if (!open_redactor(sampler, order->policy, error))
        return false;
    struct cases_source source = {order->launcher.cases_path, order->request, sampler->redactor};
    struct schedule_order *schedule = &sampler->order.schedule;
    schedule->cases = &sampler->cases;
    schedule->has_baseline = order->launcher.commands[RUN_BASELINE] != NULL;
    return (!source.path || cases_load(&sampler->cases, &source, error)) &&
           schedule_make(&sampler->schedule, schedule, error) &&
           launcher_open(&sampler->launcher, &order->launcher, sampler->redactor, error) &&
           tape_open(&sampler->tape, &order->tape, sampler->redactor, error);
}

static const char *command_of(const struct sampler *sampler, const struct run *run)
{
    return sampler->launcher.shown[run->side];
}

static bool add_rows(struct buffer *rows, const struct sampler *sampler, const struct run *run,
                     const struct response *response)
{
    const struct schedule_order *order = &sampler->order.schedule;
    const struct schedule *schedule = &sampler->schedule;
    size_t planned = (schedule->count - schedule->warmups) / order->looks * run->look;
    char plan[sizeof "ffffffff"];
    snprintf(plan, sizeof plan, "%08lx", (unsigned long)schedule->checksum);
    struct rows_form form = {.sided = order->has_baseline,
                             .paired = sampler->cases.count > 0,
                             .timed = sampler->order.launcher.timed,
                             .shard = {plan, order->shard + 1, order->shards, planned}};
    return rows_add(rows, run, response, form);
}

static bool keep_response(struct sampler *sampler, struct run *run, const struct response *response,
                          struct error *error)
{
    const struct sampler_order *order = &sampler->order;
    struct buffer rows = {0};
    run->ok = add_rows(&rows, sampler, run, response);
    run->rows = (struct span){arena_text(&sampler->arena, rows.bytes, rows.length), rows.length};
    run->taken = true;
    buffer_release(&rows);
    sampler->taken++;
    sampler->failed += !run->ok;
    sampler->silent += !*response->records && !*response->error;
    sampler->row_bytes += run->rows.length;
    if (*response->error)
        order->watcher.failure(order->watcher.context, run, response);
    return output_file_add(&sampler->journal, run, error) &&
           (sampler->row_bytes <= MOST_ROW_BYTES ||
            error_set(error, "the rows are over the limit of %d MiB; print less, or use --shard",
                      MOST_ROW_BYTES >> 20));
}

static struct run *run_of_task(const struct batch *batch, size_t task)
{
    return &batch->sampler->schedule.runs[batch->indexes[task]];
}

static struct process_order order_task(void *context, size_t task)
{
    struct batch *batch = context;
    return launcher_prepare(&batch->sampler->launcher, run_of_task(batch, task));
}

static bool finish_task(void *context, size_t task, const struct process_end *end,
                        struct error *error)
{
    struct batch *batch = context;
    struct sampler *sampler = batch->sampler;
    struct run *run = run_of_task(batch, task);
    batch->progress.done++;
    if (!run->look)
        return true;
    struct arena scratch = {0};
    struct response response =
        response_of_process(end, sampler->order.launcher.timed, sampler->redactor, &scratch);
    tape_add(&sampler->tape, command_of(sampler, run), run, &response);
    bool kept = keep_response(sampler, run, &response, error);
    arena_release(&scratch);
    return kept;
}

static void show_progress(void *context)
{
    struct batch *batch = context;
    const struct sampler_watcher *watcher = &batch->sampler->order.watcher;
    batch->progress.failed = batch->sampler->failed;
    batch->progress.seconds = clock_seconds() - batch->started;
    watcher->progress(watcher->context, &batch->progress);
}

static bool take_afresh(struct sampler *sampler, size_t look, struct error *error)
{
    struct batch batch = {.sampler = sampler, .progress.look = look, .started = clock_seconds()};
    for (size_t i = 0; i < sampler->schedule.count; i++)
        if (sampler->schedule.runs[i].look == look && !sampler->schedule.runs[i].taken)
            *ARRAY_APPEND(batch.indexes, batch.progress.total) = i;
    struct pool_work work = {.count = batch.progress.total,
                             .width = sampler->order.jobs,
                             .context = &batch,
                             .order = order_task,
                             .finish = finish_task,
                             .tick = show_progress};
    bool sound = pool_run(&work, error);
    free(batch.indexes);
    return sound || error_set(error, "%s",
                              redactor_string(sampler->redactor, error->message, &sampler->arena));
}

static const struct run *first_miss(struct sampler *sampler, size_t look)
{
    for (size_t i = 0; i < sampler->schedule.count; i++) {
        const struct run *run = &sampler->schedule.runs[i];
        if (run->look == look && !tape_find(&sampler->tape, command_of(sampler, run), run))
            return run;
    }
    return NULL;
}

static bool take_from_tape(struct sampler *sampler, size_t look, struct error *error)
{
    for (size_t i = 0; i < sampler->schedule.count; i++) {
        struct run *run = &sampler->schedule.runs[i];
        const struct response *response =
            run->look == look ? tape_find(&sampler->tape, command_of(sampler, run), run) : NULL;
        run->replayed |= response != NULL;
        sampler->tape.replayed += response != NULL;
        if (response && !keep_response(sampler, run, response, error))
            return false;
    }
    return true;
}

static bool take_runs(struct sampler *sampler, size_t look, struct error *error)
{
    const struct tape_order *tape = &sampler->order.tape;
    const struct run *miss = first_miss(sampler, look);
    if (!miss)
        return take_from_tape(sampler, look, error);
    if (tape->mode == TAPE_REPLAY)
        return tape_explain_miss(&sampler->tape, command_of(sampler, miss), miss, error);
    if ((tape->path && !file_check_writable(tape->path, error)) ||
        !take_from_tape(sampler, look, error) ||
        (!sampler->warmed_up && !take_afresh(sampler, 0, error)))
        return false;
    sampler->warmed_up = true;
    return take_afresh(sampler, look, error);
}

static void join_rows(struct sampler *sampler)
{
    size_t line = 1;
    buffer_truncate(&sampler->rows, 0);
    for (size_t i = 0; i < sampler->schedule.count; i++) {
        struct run *run = &sampler->schedule.runs[i];
        run->first_line = line;
        line += span_count(run->rows, '\n');
        if (run->taken)
            buffer_add(&sampler->rows, run->rows.text, run->rows.length);
    }
}

bool sampler_take(struct sampler *sampler, size_t look, struct error *error)
{
    if (!signals_watch())
        return error_set(error, "cannot open a pipe: %s", strerror(errno));
    struct error later;
    bool taken = take_runs(sampler, look, error);
    bool saved =
        tape_save(&sampler->tape, taken && !signals_interruption(), taken ? error : &later);
    signals_unwatch();
    join_rows(sampler);
    return taken && saved;
}

bool sampler_finish(struct sampler *sampler, struct error *error)
{
    return output_file_close(&sampler->journal, &sampler->rows, error);
}

/* A run without rows shares its first line with the next, so the last such run is the one. */
const struct run *sampler_run_at(const struct sampler *sampler, size_t line)
{
    const struct run *runs = sampler->schedule.runs;
    size_t low = 0, high = sampler->schedule.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (runs[middle].first_line <= line)
            low = middle;
        else
            high = middle;
    }
    return line && runs[low].taken ? &runs[low] : NULL;
}

void sampler_close(struct sampler *sampler)
{
    tape_close(&sampler->tape);
    launcher_close(&sampler->launcher);
    free(sampler->schedule.runs);
    cases_release(&sampler->cases);
    redactor_close(sampler->redactor);
    buffer_release(&sampler->rows);
    arena_release(&sampler->arena);
}
