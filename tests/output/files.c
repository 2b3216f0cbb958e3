/* Output files and plots. */
#include "../support/support.h"
#include "output/output.h"
#include "output/plot.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char AWKWARD[] = "'a' \"b\" `touch ran` <c> |d @e_1 &#x1; ]]> 5%s \\\nprint 1";

static void assert_no_litter(void)
{
    ck_assert_str_eq(shell("find . -name '.ballref-*' -o -name ran").out, "");
}

static bref_status save(const char *path, const char *text, bref_error *err)
{
    output file;
    const bref_status status = output_open(&file, path, err);
    if (status != BREF_OK) {
        return status;
    }
    fputs(text, file.stream);
    return output_finish(&file, err);
}

START_TEST(a_file_is_replaced_through_its_link_and_keeps_its_mode)
{
    bref_error err;
    shell("echo old >real; chmod 640 real; ln -s real link");
    ck_assert_int_eq(save("link", "new", &err), BREF_OK);
    ck_assert_str_eq(read_file("real"), "new");
    assert_contains(shell("ls -l real").out, "-rw-r-----");
    assert_no_litter();
}
END_TEST

START_TEST(a_failed_write_is_reported_and_keeps_the_old_file)
{
    bref_error err;
    ck_assert_int_eq(save("/dev/full", "text", &err), BREF_ERR_SYSTEM);
    assert_contains(err.message, "No space left");
    ck_assert_int_eq(save("no/folder", "text", &err), BREF_ERR_SYSTEM);

    write_file("kept", "old");
    const char *large = text_of("%2000000s", "");
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000000, 1000000}), 0);
    ck_assert_int_eq(save("kept", large, &err), BREF_ERR_SYSTEM);
    ck_assert_str_eq(read_file("kept"), "old");
    assert_no_litter();
}
END_TEST

START_TEST(a_signal_leaves_the_old_file_and_no_draft)
{
    const int number = (int[]){SIGINT, SIGTERM, SIGHUP}[_i];
    write_file("kept", "old");
    const pid_t child = fork();
    if (child == 0) {
        output file;
        bref_error err;
        signal(number, SIG_DFL);
        if (output_open(&file, "kept", &err) == BREF_OK) {
            raise(number);
        }
        _exit(0);
    }
    int ending = 0;
    waitpid(child, &ending, 0);
    ck_assert(WIFSIGNALED(ending) && WTERMSIG(ending) == number);
    ck_assert_str_eq(read_file("kept"), "old");
    assert_no_litter();
}
END_TEST

START_TEST(a_report_replaces_only_a_report)
{
    static const char MARK[] = "<title>ours</title>";
    bref_error err;

    shell("mkdir site mixed old; echo mine | tee site/index.html mixed/a.csv old/a.csv; echo '%s "
          "pass' >old/index.html",
          MARK);
    ck_assert_int_eq(output_take_folder("site", MARK, &err), BREF_ERR_INPUT);
    ck_assert_int_eq(output_take_folder("mixed", MARK, &err), BREF_OK);
    ck_assert_int_eq(save("mixed/a.csv", "new", &err), BREF_ERR_INPUT);
    ck_assert_int_eq(save("mixed/index.html", "new", &err), BREF_OK);
    ck_assert_str_eq(shell("cat site/* mixed/a.csv").out, "mine\nmine\n");

    ck_assert_int_eq(output_take_folder("old", MARK, &err), BREF_OK);
    assert_contains(read_file("old/index.html"), "not finished");
    ck_assert_int_eq(save("old/a.csv", "new", &err), BREF_OK);
    ck_assert_int_eq(save("old/index.html", "new", &err), BREF_OK);
}
END_TEST

static bref_status draw(const char *target, bref_error *err)
{
    setenv("BALLREF_DATA", source_path("."), 1);
    setenv("TMPDIR", keep(realpath(".", NULL), free), 1);
    const sheet_column columns[] = {{"range", "Range", KIND_DISTANCE},
                                    {"a", AWKWARD, KIND_OFFSET},
                                    {"b", "Second", KIND_OFFSET}};
    sheet *rows = SHEET_OF(columns);
    sheet_add_all(rows, (double[]){0, 0, 0, 100, 0.1, NAN, 200, 0.4, -0.3}, 9);
    const plot figure =
        plot_lines(rows, (plot_lines_style){.title = AWKWARD, .y_label = "Miss", .imperial = true});
    const bref_status status = plot_draw(&figure, target, err);
    sheet_free(rows);
    return status;
}

START_TEST(awkward_titles_and_names_stay_text_in_plots)
{
    bref_error err = {""};
    const char *name = "|touch ran; `touch ran`'\"\n<.svg";
    ck_assert_msg(draw(name, &err) == BREF_OK, "%s", err.message);
    const char *svg = read_file(name);
    assert_contains(svg, "'a' \"b\" `touch ran` &lt;c> |d @e_1 &amp; #x1; ] ]> 5%s \\ print 1");
    ck_assert(!strstr(svg, "<c>"));
    assert_contains(svg, "Range (yd)");
    assert_contains(svg, "Miss (in)");
    assert_no_litter();
}
END_TEST

START_TEST(the_ending_chooses_the_format)
{
    bref_error err = {""};
    setenv("GNUTERM", "qt", 1);
    ck_assert_msg(draw("a.PNG", &err) == BREF_OK && draw("a.pdf", &err) == BREF_OK, "%s",
                  err.message);
    assert_contains(read_file("a.PNG"), "\x89PNG");
    assert_contains(read_file("a.pdf"), "%PDF");
    ck_assert(plot_target_ok("-") && !plot_target_ok("a.jpg") && !plot_target_ok("svg"));
}
END_TEST

START_TEST(a_missing_or_dying_gnuplot_is_named_and_breaks_no_file)
{
    static const char *const CASES[][2] = {{NULL, "cannot run gnuplot"},
                                           {"echo '<svg'; kill -9 $$", "gnuplot was killed"},
                                           {"echo no terminal >&2; exit 1", "failed: no terminal"},
                                           {"exit 0", "drew nothing"}};
    if (CASES[_i][0]) {
        write_file("gnuplot", text_of("#!/bin/sh\n%s\n", CASES[_i][0]));
        chmod("gnuplot", 0755);
    }
    write_file("a.svg", "old");
    const char *path = text_of("%s", getenv("PATH"));
    setenv("PATH", ".", 1);
    bref_error err;
    ck_assert_int_eq(draw("a.svg", &err), BREF_ERR_SYSTEM);
    setenv("PATH", path, 1);
    assert_contains(err.message, CASES[_i][1]);
    ck_assert_str_eq(read_file("a.svg"), "old");
    assert_no_litter();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_file_is_replaced_through_its_link_and_keeps_its_mode);
    tcase_add_test(tests, a_failed_write_is_reported_and_keeps_the_old_file);
    tcase_add_loop_test(tests, a_signal_leaves_the_old_file_and_no_draft, 0, 3);
    tcase_add_test(tests, a_report_replaces_only_a_report);
    tcase_add_test(tests, awkward_titles_and_names_stay_text_in_plots);
    tcase_add_test(tests, the_ending_chooses_the_format);
    tcase_add_loop_test(tests, a_missing_or_dying_gnuplot_is_named_and_breaks_no_file, 0, 4);
}
