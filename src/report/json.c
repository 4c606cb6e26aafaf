/* The report for programs. man/report.schema.json describes it, and its keys never change. */
#include "report/common/json_parts.h"
#include "report/common/writers.h"

enum { SCHEMA_VERSION = 1 };

/* For the counts in which 0 stands for "unknown". */
static void put_known_count(struct json_writer *writer, const char *key, size_t count)
{
    if (count)
        json_put_count(writer, key, count);
    else
        json_put_null(writer, key);
}

static void put_input(struct json_writer *writer, const char *key, const struct result_input *input)
{
    json_open_array(writer, key, LAYOUT_INDENTED);
    for (size_t i = 0; i < input->count; i++) {
        json_open_object(writer, NULL, LAYOUT_ONE_LINE);
        json_put_string(writer, "path", input->files[i].path);
        json_put_string(writer, "format", input->files[i].format);
        json_put_count(writer, "rows", input->files[i].rows);
        json_close_object(writer);
    }
    json_close_array(writer);
}

static void put_side(struct json_writer *writer, const char *key, const struct side *side)
{
    if (!side->present) {
        json_put_null(writer, key);
        return;
    }
    json_open_object(writer, key, LAYOUT_ONE_LINE);
    json_put_count(writer, "n", side->n);
    json_put_count(writer, "rows", side->rows);
    json_put_count(writer, "missing", side->missing);
    json_put_number(writer, "value", side->value);
    json_put_number(writer, "mean", side->mean);
    json_put_number(writer, "sd", side->sd);
    json_put_number(writer, "median", side->median);
    json_close_object(writer);
}

static void put_threshold(struct json_writer *writer, const struct threshold *threshold)
{
    json_open_object(writer, "threshold", LAYOUT_ONE_LINE);
    json_put_string(writer, "fail", threshold->fail);
    json_put_string(writer, "warn", threshold->warn);
    json_put_string(writer, "min", threshold->min);
    json_put_string(writer, "max", threshold->max);
    json_put_number(writer, "fail_size", threshold->fail_size);
    json_put_number(writer, "warn_size", threshold->warn_size);
    json_put_number(writer, "min_value", threshold->min_value);
    json_put_number(writer, "max_value", threshold->max_value);
    struct buffer source = {0};
    if (threshold->source.file && threshold->source.line)
        buffer_printf(&source, "%s:%zu", threshold->source.file, threshold->source.line);
    json_put_string(writer, "source", source.length ? source.bytes : threshold->source.file);
    buffer_release(&source);
    json_close_object(writer);
}

static void put_pairing(struct json_writer *writer, const struct pairing *pairing)
{
    if (!pairing->used) {
        json_put_null(writer, "pairing");
        return;
    }
    json_open_object(writer, "pairing", LAYOUT_ONE_LINE);
    json_put_count(writer, "matched", pairing->matched);
    json_put_count(writer, "baseline_only", pairing->baseline_only);
    json_put_count(writer, "candidate_only", pairing->candidate_only);
    json_close_object(writer);
}

static void put_examples(struct json_writer *writer, const struct check *check)
{
    json_open_array(writer, "examples", LAYOUT_INDENTED);
    for (size_t i = 0; i < check->cases.example_count; i++) {
        const struct example *example = &check->cases.examples[i];
        json_open_object(writer, NULL, LAYOUT_ONE_LINE);
        json_put_string(writer, "file", example->place.file);
        put_known_count(writer, "line", example->place.line);
        json_put_string(writer, "id", example->id);
        json_put_string(writer, "seed", example->seed);
        json_put_string(writer, "text", example->text);
        json_close_object(writer);
    }
    json_close_array(writer);
}

static void put_subject(struct json_writer *writer, const struct check *check)
{
    json_put_string(writer, "layer", layer_name(check->layer));
    json_put_string(writer, "kind", check->kind->name);
    json_put_string(writer, "name", check->subject.name);
    json_put_metric_and_slice(writer, check->subject.metric, &check->subject.slice);
    json_put_string(writer, "status", status_name(check->status));
    json_put_string(writer, "unit", check->stat.unit);
    json_put_string(writer, "better",
                    check->subject.metric ? better_name(check->stat.better) : NULL);
}

static void put_evidence(struct json_writer *writer, const struct check *check)
{
    json_put_string(writer, "test", method_name(check->test.method));
    json_put_string(writer, "why", check->test.why);
    json_put_string(writer, "stat", check->stat.name);
    put_side(writer, "baseline", &check->baseline);
    put_side(writer, "candidate", &check->candidate);
    json_open_object(writer, "change", LAYOUT_ONE_LINE);
    json_put_boolean(writer, "relative", check->change.relative);
    json_put_number(writer, "estimate", check->change.estimate);
    json_put_number(writer, "low", check->change.low);
    json_put_number(writer, "high", check->change.high);
    json_close_object(writer);
    json_put_number(writer, "statistic", check->test.statistic);
    json_put_number(writer, "p", check->test.p);
    json_put_number(writer, "p_adjusted", check->test.p_adjusted);
}

static void put_check(struct json_writer *writer, const struct check *check)
{
    json_open_object(writer, NULL, LAYOUT_INDENTED);
    put_subject(writer, check);
    put_evidence(writer, check);
    put_threshold(writer, &check->threshold);
    json_put_boolean(writer, "unsure", check->doubt.unsure);
    json_put_boolean(writer, "spared", check->doubt.spared);
    json_put_string(writer, "raised_by", check->raised_by);
    put_known_count(writer, "samples_needed", check->doubt.samples_needed);
    put_pairing(writer, &check->cases.pairing);
    if (check->kind->counts_rows)
        json_put_count(writer, "violations", check->cases.violations);
    else
        put_known_count(writer, "violations", check->cases.violations);
    put_examples(writer, check);
    json_put_string(writer, "message", check->message);
    json_close_object(writer);
}

static void put_geomeans(struct json_writer *writer, const struct result *result)
{
    json_open_array(writer, "geomeans", LAYOUT_INDENTED);
    for (size_t i = 0; i < result->geomean_count; i++) {
        const struct geomean *geomean = &result->geomeans[i];
        json_open_object(writer, NULL, LAYOUT_ONE_LINE);
        json_put_string(writer, "metric", geomean->metric);
        json_put_string(writer, "unit", geomean->unit);
        json_put_count(writer, "count", geomean->count);
        json_put_number(writer, "baseline", geomean->baseline);
        json_put_number(writer, "candidate", geomean->candidate);
        json_put_number(writer, "change", geomean->candidate / geomean->baseline - 1);
        json_close_object(writer);
    }
    json_close_array(writer);
}

static void put_budget(struct json_writer *writer, const struct result_budget *budget)
{
    if (budget->seconds == 0) {
        json_put_null(writer, "budget");
        return;
    }
    json_open_object(writer, "budget", LAYOUT_ONE_LINE);
    json_put_number(writer, "seconds", budget->seconds);
    json_put_count(writer, "rounds", budget->rounds);
    json_put_boolean(writer, "spent", budget->spent);
    json_close_object(writer);
}

static void put_tape(struct json_writer *writer, const struct result_tape *tape)
{
    if (!tape->path) {
        json_put_null(writer, "tape");
        return;
    }
    json_open_object(writer, "tape", LAYOUT_ONE_LINE);
    json_put_string(writer, "path", tape->path);
    json_put_string(writer, "mode", tape->mode);
    json_put_string(writer, "note", tape->note);
    json_put_count(writer, "replayed", tape->replayed);
    json_put_count(writer, "recorded", tape->recorded);
    json_close_object(writer);
}

static void put_trees(struct json_writer *writer, const struct result_trees *trees)
{
    if (!trees->against) {
        json_put_null(writer, "trees");
        return;
    }
    json_open_object(writer, "trees", LAYOUT_INDENTED);
    json_put_string(writer, "against", trees->against);
    json_put_string(writer, "baseline", trees->baseline);
    json_put_string(writer, "candidate", trees->candidate);
    json_put_boolean(writer, "working_tree", trees->working_tree);
    json_put_boolean(writer, "modified", trees->modified);
    json_put_boolean(writer, "identical", trees->identical);
    json_put_string(writer, "build", trees->build);
    json_close_object(writer);
}

static void put_sampling(struct json_writer *writer, const struct result_run *run)
{
    if (!run) {
        json_put_null(writer, "run");
        return;
    }
    json_open_object(writer, "run", LAYOUT_INDENTED);
    json_open_object(writer, "commands", LAYOUT_INDENTED);
    json_put_string(writer, "baseline", run->baseline);
    json_put_string(writer, "candidate", run->candidate);
    json_close_object(writer);
    json_put_string(writer, "shell", run->shell);
    json_put_string(writer, "cases", run->cases);
    json_put_string(writer, "platform", run->platform);
    json_put_count(writer, "runs", run->runs);
    json_put_count(writer, "failed", run->failed);
    json_put_count(writer, "jobs", run->jobs);
    json_put_boolean(writer, "timed", run->timed);
    json_put_count(writer, "look", run->look);
    json_put_count(writer, "looks", run->looks);
    json_put_number(writer, "total_alpha", run->total_alpha);
    put_budget(writer, &run->budget);
    put_tape(writer, &run->tape);
    put_trees(writer, &run->trees);
    json_put_string(writer, "replay", run->replay);
    json_close_object(writer);
}

static void put_one_sitting(struct json_writer *writer, const struct result *result)
{
    size_t alarms = 0;
    for (size_t i = 0; i < result->check_count; i++)
        alarms += check_may_be_drift(&result->checks[i]);
    if (!alarms) {
        json_put_null(writer, "one_sitting");
        return;
    }
    json_open_object(writer, "one_sitting", LAYOUT_ONE_LINE);
    json_put_count(writer, "alarms", alarms);
    json_put_string(writer, "confirm_with", result->confirm_with);
    json_close_object(writer);
}

static void put_run(struct json_writer *writer, const struct result *result)
{
    json_put_count(writer, "schema", SCHEMA_VERSION);
    json_put_string(writer, "verdict", status_name(result->verdict));
    json_put_number(writer, "exit_code", result->exit_code);
    put_one_sitting(writer, result);
    json_put_number(writer, "alpha", result->alpha);
    json_put_count(writer, "seed", result->seed);
    json_put_string(writer, "version", STOCHGATE_VERSION);
    json_put_string(writer, "policy", result->policy_path);
    json_open_object(writer, "inputs", LAYOUT_INDENTED);
    put_input(writer, "baseline", &result->baseline);
    put_input(writer, "candidate", &result->candidate);
    json_close_object(writer);
}

void report_write_json(struct buffer *out, const struct result *result,
                       const struct report_style *style)
{
    (void)style;
    struct json_writer writer = {.out = out};
    json_open_object(&writer, NULL, LAYOUT_INDENTED);
    put_run(&writer, result);
    put_sampling(&writer, result->run);
    json_open_object(&writer, "counts", LAYOUT_ONE_LINE);
    for (int status = STATUS_FAIL; status >= STATUS_PASS; status--)
        json_put_count(&writer, status_name((enum status)status), result->status_counts[status]);
    json_close_object(&writer);
    json_open_array(&writer, "checks", LAYOUT_INDENTED);
    for (size_t i = 0; i < result->check_count; i++)
        put_check(&writer, &result->checks[i]);
    json_close_array(&writer);
    put_geomeans(&writer, result);
    json_put_names(&writer, "skipped", &result->skipped, LAYOUT_INDENTED);
    json_put_names(&writer, "notes", &result->notes, LAYOUT_INDENTED);
    json_close_object(&writer);
}
