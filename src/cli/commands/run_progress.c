#include "cli/commands/run_progress.h"

#include "base/system/file.h"
#include "base/text/text.h"
#include "cli/steps/console.h"
#include "report/common/phrases.h"
#include "run/records/rows.h"

/* For each command. Further failures show only in the rows. */
enum { MOST_FAILURES_SHOWN = 2 };

static void add_time_left(struct buffer *line, const struct sampler_progress *progress)
{
    const double minute = 60, hour = 3600;
    double left =
        progress->seconds / (double)progress->done * (double)(progress->total - progress->done);
    if (left < 2 * minute)
        buffer_printf(line, ", %.0f s left", ceil(left));
    else if (left < 2 * hour)
        buffer_printf(line, ", %.0f min left", left / minute);
    else
        buffer_printf(line, ", %.1f h left", left / hour);
}

static void show_progress(void *context, const struct sampler_progress *progress)
{
    struct run_watch *watch = context;
    size_t looks = watch->sampler->config.schedule.looks;
    if (!watch->progress.wanted)
        return;
    struct buffer line = {0};
    if (!progress->look)
        buffer_add_string(&line, "warming up: ");
    else if (looks > 1)
        buffer_printf(&line, "look %zu of %zu: ", progress->look, looks);
    buffer_printf(&line, "%zu of %zu runs", progress->done, progress->total);
    if (progress->failed)
        buffer_printf(&line, ", %zu failed", progress->failed);
    if (progress->done)
        add_time_left(&line, progress);
    progress_show(&watch->progress, "%s", line.bytes);
    buffer_release(&line);
}

static void show_failure(void *context, const struct run *run, const struct response *response)
{
    struct run_watch *watch = context;
    if (++watch->failures[run->side] > MOST_FAILURES_SHOWN)
        return;
    struct arena arena = {0};
    const char *input = run->input ? phrase_visible(&arena, run->input->id) : "";
    progress_clear(&watch->progress);
    console_say("the %s failed%s with seed %lu%s%s: %s", run_side_name(run->side),
                run->replayed ? " on the tape" : "", (unsigned long)run->seed,
                *input ? " on case " : "", input, phrase_printf(&arena, "%s", response->error));
    for (struct span rest = span_of(response->diagnostics); rest.length;) {
        struct span line = span_take_line(&rest);
        console_say("  | %s", phrase_printf(&arena, "%.*s", (int)line.length, line.text));
    }
    if (run->replayed && watch->failures[run->side] == 1)
        console_say(
            "to take such a run again, delete it from the tape, or give --tape-mode record");
    arena_release(&arena);
}

struct sampler_watcher run_watch_watcher(struct run_watch *watch)
{
    return (struct sampler_watcher){show_progress, show_failure, watch};
}

const char *run_watch_summary(const struct sampler *sampler, struct arena *arena)
{
    const char *output = sampler->config.output;
    const char *text =
        arena_printf(arena, "%zu run%s", sampler->taken, text_plural(sampler->taken));
    if (sampler->failed)
        text = arena_printf(arena, "%s, %zu failed", text, sampler->failed);
    if (sampler->tape.replayed)
        text = arena_printf(arena, "%s, %zu from the tape", text, sampler->tape.replayed);
    if (sampler->taken && output && !file_is_standard_output(output))
        text = arena_printf(arena, "%s, kept in %s", text, output);
    return text;
}
