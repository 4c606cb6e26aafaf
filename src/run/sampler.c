#include "run/sampler.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "base/system/folder.h"
#include "run/process/pool.h"
#include "run/process/signals.h"

enum { MOST_ROW_BYTES = 1 << 30 };

bool sampler_open(struct sampler *sampler, const struct sampler_config *config, struct error *error)
{
    *sampler = (struct sampler){.config = *config, .redactor = config->redactor};
    struct cases_source source = {config->launcher.cases_path, config->request, sampler->redactor,
                                  &sampler->arena};
    struct schedule_config *schedule = &sampler->config.schedule;
    sampler->config.reader.request = config->request;
    sampler->config.reader.redactor = config->redactor;
    schedule->cases = &sampler->cases;
    schedule->has_baseline = config->launcher.commands[RUN_BASELINE] != NULL;
    if (!storer_open(&sampler->storer, config->policy, sampler->redactor, error) ||
        (source.path && !cases_load(&sampler->cases, &source, error)) ||
        !launcher_open(&sampler->launcher, &config->launcher, sampler->redactor, &sampler->arena,
                       error) ||
        !tape_open(&sampler->tape, &config->tape, sampler->launcher.taped, sampler->redactor,
                   error))
        return false;
    tape_keep_former_names(&sampler->tape, &sampler->cases);
    for (const struct run_case *item = sampler->cases.items;
         item < sampler->cases.items + sampler->cases.count; item++) {
        if (strcmp(item->sha256.text, item->real_sha256.text) == 0)
            continue;
        names_add(&sampler->renamed_cases, item->former_id);
        names_add(&sampler->renamed_cases, item->real_id);
    }
    return schedule_make(&sampler->schedule, schedule, error);
}

/* Under a budget, any round may be the last. */
static size_t runs_planned(const struct sampler *sampler, const struct run *run)
{
    const struct schedule_config *config = &sampler->config.schedule;
    size_t runs = sampler->schedule.count - sampler->schedule.warmups;
    return sampler->config.budget.seconds > 0
               ? runs / schedule_rounds_by(config, config->looks) * run->round
               : runs / config->looks * run->look;
}

static struct span make_rows(struct sampler *sampler, struct run *run,
                             const struct response *response, bool stored)
{
    const struct schedule_config *config = &sampler->config.schedule;
    const struct schedule *schedule = &sampler->schedule;
    char plan[sizeof "ffffffff"];
    snprintf(plan, sizeof plan, "%08lx", (unsigned long)schedule->checksum);
    struct row_context context = {
        .sided = config->has_baseline,
        .paired = sampler->cases.count > 0,
        .timed = sampler->config.launcher.timed,
        .stored = stored,
        .same_seeds = config->same_seeds,
        .in_rounds = sampler->config.budget.seconds > 0 && config->has_baseline,
        .shard = {plan, config->shard + 1, config->shards, runs_planned(sampler, run)}};
    struct buffer rows = {0};
    run->ok = rows_add(&rows, run, response, context);
    struct span made = run->rows;
    if (!stored || !span_equal(made, span_of_buffer(&rows)))
        made = (struct span){arena_text(&sampler->arena, rows.bytes, rows.length), rows.length};
    buffer_release(&rows);
    return made;
}

static bool refuse_output(const char *path, struct error *error)
{
    return error_at(error, (struct place){.file = path}, "cannot write: %s", strerror(errno));
}

/* The output grows as runs finish. An earlier file is replaced only when the first run comes. */
static bool add_to_output(struct sampler *sampler, const struct run *run, struct error *error)
{
    const char *path = sampler->config.output;
    const struct buffer rows = {.bytes = (char *)run->stored_rows.text,
                                .length = run->stored_rows.length};
    if (!path)
        return true;
    sampler->out_of_order |= sampler->latest && run < sampler->latest;
    sampler->latest = run;
    if (!sampler->output) {
        if (file_is_standard_output(path))
            return file_write(path, &rows, error);
        sampler->output = fopen(path, "w");
        if (!sampler->output)
            return refuse_output(path, error);
        fcntl(fileno(sampler->output), F_SETFD, FD_CLOEXEC);
    }
    return (fwrite(rows.bytes, 1, rows.length, sampler->output) == rows.length &&
            fflush(sampler->output) == 0) ||
           refuse_output(path, error);
}

/* A response with no secret of its own goes on the tape as it is: the outcomes for its case's
 * secrets can be found again. */
static bool store_response(struct sampler *sampler, struct run *run,
                           const struct response *response, struct error *error)
{
    if (!sampler->config.output && !sampler->config.tape.path)
        return true;
    struct arena scratch = {0};
    struct response stored = response_to_store(&sampler->storer, run, response, &scratch);
    bool hides = marker_hiding(span_of(stored.records)) != HIDES_NOTHING;
    sampler->redacted |= run->replayed && marker_hiding(span_of(response->records));
    run->stored_rows = make_rows(sampler, run, &stored, true);
    bool taped = run->replayed || tape_add(&sampler->tape, run, hides ? &stored : response, error);
    arena_release(&scratch);
    return taped;
}

static bool keep_response(struct sampler *sampler, struct run *run, const struct response *response,
                          struct error *error)
{
    const struct sampler_config *config = &sampler->config;
    run->rows = make_rows(sampler, run, response, false);
    run->taken = true;
    bool stored = store_response(sampler, run, response, error);
    sampler->taken++;
    sampler->failed += !run->ok;
    sampler->silent += !*response->records && !*response->error;
    sampler->unreadable += response_is_unreadable(response);
    sampler->row_bytes += run->rows.length;
    if (*response->error)
        config->watcher.failure(config->watcher.context, run, response);
    return add_to_output(sampler, run, error) && stored &&
           (sampler->row_bytes <= MOST_ROW_BYTES ||
            error_set(error, "the rows are over the limit of %d MiB; print less, or use --shard",
                      MOST_ROW_BYTES >> 20));
}

static bool finish_run(void *context, struct run *run, const struct process_end *end,
                       struct error *error)
{
    struct sampler *sampler = context;
    sampler->progress.done++;
    const char *path = launcher_out_path(&sampler->launcher, run);
    struct arena arena = {0};
    bool kept = true;
    run->wrote_file = path && access(path, F_OK) == 0;
    if (run->look) {
        struct response response = response_of_process(&sampler->config.reader, end,
                                                       run->wrote_file ? path : NULL, &arena);
        kept = keep_response(sampler, run, &response, error);
    }
    if (run->wrote_file)
        scratch_remove(&sampler->scratch, folder_leaf(path));
    arena_release(&arena);
    return kept;
}

static bool has_time(const struct sampler *sampler)
{
    const struct budget *budget = &sampler->config.budget;
    return budget->seconds == 0 ||
           budget_allows_round(budget, sampler->rounds, clock_seconds() - sampler->started);
}

static bool may_start_run(void *context, const struct run *run)
{
    struct sampler *sampler = context;
    if (run->round <= sampler->rounds)
        return true;
    if (!sampler->rounds)
        sampler->started = clock_seconds();
    if (!has_time(sampler))
        return false;
    sampler->rounds = run->round;
    return true;
}

bool sampler_can_go_on(const struct sampler *sampler, size_t look)
{
    const struct schedule_config *config = &sampler->config.schedule;
    return sampler->rounds == schedule_rounds_by(config, look) && has_time(sampler) &&
           schedule_has_room(config, look + 1);
}

/* Takes the runs of the look that no tape has answered. */
static bool run_commands(struct sampler *sampler, size_t look, struct error *error)
{
    struct pool_work work = {.launcher = &sampler->launcher,
                             .schedule = &sampler->schedule,
                             .width = sampler->config.jobs,
                             .context = sampler,
                             .may_start = may_start_run,
                             .finish = finish_run,
                             .tick = sampler->config.watcher.progress,
                             .tick_context = sampler->config.watcher.context};
    for (size_t i = 0; i < sampler->schedule.count; i++)
        if (sampler->schedule.runs[i].look == look && !sampler->schedule.runs[i].taken)
            *ARRAY_APPEND(work.indexes, work.count) = i;
    sampler->progress =
        (struct sampler_progress){.look = look, .total = work.count, .started = clock_seconds()};
    /* Most commands only print, and must not need a TMPDIR that can be written to. */
    struct error ignored;
    scratch_open(&sampler->scratch, &sampler->arena, &ignored);
    sampler->launcher.out_folder = sampler->scratch.path;
    bool sound = pool_run(&work, error);
    scratch_close(&sampler->scratch, &ignored);
    free(work.indexes);
    return sound;
}

static const struct run *first_not_on_tape(struct sampler *sampler, size_t look)
{
    for (size_t i = 0; i < sampler->schedule.count; i++) {
        const struct run *run = &sampler->schedule.runs[i];
        if (run->look == look && !tape_find(&sampler->tape, run))
            return run;
    }
    return NULL;
}

static bool take_from_tape(struct sampler *sampler, size_t look, struct error *error)
{
    for (size_t i = 0; i < sampler->schedule.count; i++) {
        struct run *run = &sampler->schedule.runs[i];
        const struct response *response = run->look == look ? tape_find(&sampler->tape, run) : NULL;
        run->replayed |= response != NULL;
        sampler->tape.replayed += response != NULL;
        if (response && !keep_response(sampler, run, response, error))
            return false;
    }
    return true;
}

static bool warm_up(struct sampler *sampler, struct error *error)
{
    const struct sampler_watcher *watcher = &sampler->config.watcher;
    return watcher->prepare(watcher->context, error) && run_commands(sampler, 0, error);
}

static bool take_runs(struct sampler *sampler, size_t look, struct error *error)
{
    const struct tape_config *tape = &sampler->config.tape;
    const struct run *miss = first_not_on_tape(sampler, look);
    if (!miss)
        return take_from_tape(sampler, look, error);
    if (tape->mode == TAPE_REPLAY)
        return tape_explain_miss(&sampler->tape, miss, error);
    if ((tape->path && !file_check_writable(tape->path, error)) ||
        !take_from_tape(sampler, look, error) || (!sampler->warmed_up && !warm_up(sampler, error)))
        return false;
    sampler->warmed_up = true;
    return run_commands(sampler, look, error);
}

static void join_rows(struct sampler *sampler, bool stored)
{
    size_t line = 1;
    buffer_truncate(&sampler->rows, 0);
    for (size_t i = 0; i < sampler->schedule.count; i++) {
        struct run *run = &sampler->schedule.runs[i];
        run->first_line = line;
        line += span_count(run->rows, '\n');
        struct span rows = stored ? run->stored_rows : run->rows;
        if (run->taken)
            buffer_add(&sampler->rows, rows.text, rows.length);
    }
}

bool sampler_take(struct sampler *sampler, size_t look, struct error *error)
{
    if (!signals_watch())
        return error_set(error, "cannot open a pipe: %s", strerror(errno));
    if (look > sampler->config.schedule.looks) {
        schedule_add_look(&sampler->schedule, &sampler->config.schedule);
        sampler->latest = NULL;
    }
    struct error later;
    bool taken = take_runs(sampler, look, error);
    /* Other shards may share the tape, so a shard cannot tell what is left over. */
    bool complete = taken && !signals_interruption() && sampler->config.schedule.shards == 1;
    bool saved = tape_save(&sampler->tape, complete, taken ? error : &later);
    signals_unwatch();
    join_rows(sampler, sampler->redacted);
    return taken && saved;
}

bool sampler_finish(struct sampler *sampler, struct error *error)
{
    const char *path = sampler->config.output;
    if (!sampler->output)
        return true;
    /* file_write() would add to such a file, not replace it. */
    bool inherited = span_starts(span_of(path), "/dev/fd/") || strcmp(path, "/dev/stderr") == 0;
    struct stat status;
    bool regular = fstat(fileno(sampler->output), &status) == 0 && S_ISREG(status.st_mode);
    if (fclose(sampler->output) != 0)
        return refuse_output(path, error);
    if (!sampler->out_of_order || !regular || inherited)
        return true;
    join_rows(sampler, true);
    return file_write(path, &sampler->rows, error);
}

void sampler_close(struct sampler *sampler)
{
    tape_close(&sampler->tape);
    launcher_close(&sampler->launcher);
    free(sampler->schedule.runs);
    free(sampler->cases.items);
    storer_close(&sampler->storer);
    names_release(&sampler->renamed_cases);
    buffer_release(&sampler->rows);
    arena_release(&sampler->arena);
}
