#include "run/process/launcher.h"

#include "base/text/escape.h"
#include "run/process/shell.h"

#define SEED_SETTING "STOCHGATE_SEED="

extern char **environ; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static const struct escape_style VALID_UTF8 = {
    .ranges = {{TEXT_INVALID, TEXT_INVALID, ESCAPE_HEX}}};

/* The first item is a place for the seed, which launcher_prepare() fills. */
static void copy_environment(struct names *environment)
{
    names_add(environment, SEED_SETTING);
    for (char **setting = environ; setting && *setting; setting++)
        if (!span_starts(span_of(*setting), SEED_SETTING))
            names_add(environment, *setting);
    names_add(environment, NULL);
}

bool launcher_open(struct launcher *launcher, const struct launcher_config *config,
                   struct redactor *redactor, struct error *error)
{
    *launcher = (struct launcher){.config = *config, .redactor = redactor};
    struct arena *arena = &launcher->arena;
    copy_environment(&launcher->environment);
    for (size_t side = 0; side < RUN_SIDES; side++) {
        const char *command = config->commands[side];
        if (!command)
            continue;
        launcher->shown[side] =
            escape_string(arena, span_of(redactor_string(redactor, command, arena)), &VALID_UTF8);
        if (!shell_arguments(config->shell, command, &launcher->arguments[side], arena, error))
            return false;
        names_add(&launcher->arguments[side], NULL);
    }
    return true;
}

struct process_config launcher_prepare(struct launcher *launcher, const struct run *run)
{
    buffer_truncate(&launcher->seed_setting, 0);
    buffer_printf(&launcher->seed_setting, SEED_SETTING "%lu", (unsigned long)run->seed);
    launcher->environment.items[0] = launcher->seed_setting.bytes;
    return (struct process_config){
        .arguments = (char *const *)launcher->arguments[run->side].items,
        .environment = (char *const *)launcher->environment.items,
        .input = run->input ? run->input->input : span_of(""),
        .discards_output = launcher->config.timed,
        .timeout = launcher->config.timeout,
    };
}

/* The case is fetched from its file, so that the report holds nothing of it. */
static void add_case_source(struct buffer *line, const struct launcher *launcher,
                            const struct run_case *input)
{
    buffer_printf(line, "sed -n %zup ", input->line);
    if (strcmp(launcher->config.cases_path, "-") != 0) {
        buffer_add_string(line, "<");
        shell_add_quoted(line, launcher->config.cases_path);
        buffer_add_string(line, " ");
    }
    buffer_add_string(line, "| ");
}

/* The command is redacted before it is split, as a pattern may span its words. */
const char *launcher_replay(const struct launcher *launcher, const struct run *run,
                            struct arena *arena)
{
    struct buffer line = {0};
    struct names words = {0};
    struct error ignored;
    const char *command =
        redactor_string(launcher->redactor, launcher->config.commands[run->side], arena);
    const char *shell = redactor_string(launcher->redactor, launcher->config.shell, arena);
    shell_arguments(shell, command, &words, arena, &ignored);
    if (run->input)
        add_case_source(&line, launcher, run->input);
    buffer_printf(&line, SEED_SETTING "%lu", (unsigned long)run->seed);
    for (size_t i = 0; i < words.count; i++) {
        buffer_add_string(&line, " ");
        shell_add_quoted(&line, words.items[i]);
    }
    names_release(&words);
    return arena_take_buffer(arena, &line);
}

void launcher_close(struct launcher *launcher)
{
    for (size_t side = 0; side < RUN_SIDES; side++)
        names_release(&launcher->arguments[side]);
    names_release(&launcher->environment);
    buffer_release(&launcher->seed_setting);
    arena_release(&launcher->arena);
}
