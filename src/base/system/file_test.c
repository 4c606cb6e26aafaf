#include "base/system/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/testing.h"

enum { PLENTY = 1 << 20, OPEN_DIRECTORIES = 8 };

static int enter_scratch_directory(void **state)
{
    char *directory = strdup("/tmp/stochgate-test-XXXXXX");
    *state = directory;
    return mkdtemp(directory) ? chdir(directory) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_scratch_directory(void **state)
{
    int failed = nftw(*state, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

static bool try_write(const char *path, const char *text, struct error *error)
{
    struct buffer contents = {0};
    buffer_add_string(&contents, text);
    bool ok = file_write(path, &contents, error);
    buffer_release(&contents);
    return ok;
}

static void put(const char *path, const char *text)
{
    struct error error;
    if (!try_write(path, text, &error))
        fail_msg("%s", error.message);
}

static void assert_holds(const char *path, const char *text)
{
    struct error error;
    struct buffer contents = {0};
    assert_true(file_read(path, PLENTY, &contents, &error));
    assert_string_equal(buffer_string(&contents), text);
    buffer_release(&contents);
}

static size_t count_entries(void)
{
    size_t count = 0;
    DIR *directory = opendir(".");
    while (directory && readdir(directory))
        count++;
    if (directory)
        closedir(directory);
    return count;
}

TEST(reads_up_to_the_limit_and_no_more)
{
    struct error error;
    struct buffer contents = {0};
    put("file", "12345");
    assert_true(file_read("file", 5, &contents, &error));
    assert_false(file_read("file", 4, &contents, &error));
    assert_contains(error.message, "file: larger than the limit of 4 bytes");
    assert_false(file_read("/dev/zero", PLENTY, &contents, &error));
    assert_false(file_read("absent", PLENTY, &contents, &error));
    assert_contains(error.message, "absent: cannot open");
    assert_false(file_read(".", PLENTY, &contents, &error));
    buffer_release(&contents);
}

TEST(replaces_a_file_and_keeps_its_permissions)
{
    struct stat status;
    put("file", "a longer old text");
    assert_int_equal(chmod("file", 0640), 0);
    put("file", "new");
    assert_holds("file", "new");
    assert_int_equal(stat("file", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
}

TEST(a_failed_write_leaves_the_old_file_and_no_litter)
{
    struct error error;
    struct rlimit usual;
    put("file", "old");
    size_t entries = count_entries();
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = 4, .rlim_max = usual.rlim_max});
    bool written = try_write("file", "more than four bytes", &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_contains(error.message, "file: cannot write");
    assert_holds("file", "old");
    assert_int_equal(count_entries(), entries);
}

TEST(writes_through_links_even_to_a_new_file)
{
    struct error error;
    assert_int_equal(mkdir("inner", 0700), 0);
    assert_int_equal(symlink("target", "inner/second"), 0);
    assert_int_equal(symlink("inner/second", "first"), 0);
    put("first", "created");
    assert_holds("inner/target", "created");
    put("first", "replaced");
    assert_holds("inner/target", "replaced");
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_false(try_write("loop", "text", &error));
}

TEST(writes_into_a_fifo)
{
    char received[8] = "";
    assert_int_equal(mkfifo("fifo", 0600), 0);
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    put("fifo", "text");
    assert_int_equal(read(reader, received, sizeof received - 1), 4);
    assert_string_equal(received, "text");
    close(reader);
}

TEST(foresees_a_path_that_cannot_be_written)
{
    struct error error;
    assert_true(file_check_writable("new", &error));
    assert_int_equal(access("new", F_OK), -1);
    assert_false(file_check_writable(".", &error));
    assert_false(file_check_writable("absent/new", &error));
    assert_contains(error.message, "absent/new: cannot write: its directory does not exist");
}

TEST(knows_one_file_under_any_name)
{
    assert_int_equal(mkdir("shards", 0700), 0);
    put("file", "text");
    assert_int_equal(symlink("file", "link"), 0);
    assert_true(file_would_change("shards/../file", "file"));
    assert_true(file_would_change("link", "file"));
    assert_true(file_would_change("file", "link"));
    assert_true(file_would_change("./new", "new"));
    assert_true(file_would_change("shards/new", "shards"));
    assert_false(file_would_change("shards.json", "shards"));
    assert_false(file_would_change("new", "file"));
    assert_false(file_would_change("/dev/null", "/dev/null"));
}

#define IN_SCRATCH(test)                                                                           \
    cmocka_unit_test_setup_teardown(test, enter_scratch_directory, remove_scratch_directory)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(reads_up_to_the_limit_and_no_more),
        IN_SCRATCH(replaces_a_file_and_keeps_its_permissions),
        IN_SCRATCH(a_failed_write_leaves_the_old_file_and_no_litter),
        IN_SCRATCH(writes_through_links_even_to_a_new_file),
        IN_SCRATCH(writes_into_a_fifo),
        IN_SCRATCH(foresees_a_path_that_cannot_be_written),
        IN_SCRATCH(knows_one_file_under_any_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
