/* Every command, where the disk, the pipe, gnuplot, the locale or a file's name is against it. */
#include "samples.h"

#include <stdlib.h>
#include <unistd.h>

static void assert_trouble(outcome result, const char *cause)
{
    ck_assert_msg(result.status == 3, "exit status %d: %.500s", result.status, result.err);
    assert_contains(result.err, cause);
}

/* The folder out/ holds one old file, which a failed command must leave as it is, and alone. */
static void make_old_file(const char *name)
{
    shell("mkdir out && printf old >out/%s", name);
}

static void assert_old_file_alone(const char *name)
{
    ck_assert_str_eq(shell("ls -A out && cat out/*").out, text_of("%s\nold", name));
}

START_TEST(a_full_disk_is_reported)
{
    const char *line = sample_line(_i);
    assert_trouble(shell("%s >/dev/full", line), "No space left");
    assert_trouble(shell("%s --format json --output /dev/full", line), "No space left");
    assert_trouble(shell("ln -s /dev/full full.svg && %s --plot full.svg", line), "No space left");
}
END_TEST

START_TEST(a_closed_pipe_ends_the_command_without_a_signal)
{
    int ends[2];
    ck_assert(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], 9) == 9);
    const outcome result = shell("%s >&9", sample_line(_i));
    ck_assert_int_eq(result.status, 3);
    ck_assert_msg(!strstr(result.err, "pipe"), "%s", result.err);
}
END_TEST

START_TEST(a_reader_that_leaves_stops_a_long_sweep)
{
    write_sample_inputs();
    const outcome result = shell("ulimit -t 60; { \"$BALLREF\" sweep shot.ini --format csv --vary "
                                 "speed=700m/s:900m/s:1000000000; echo $? >status; } | head -n 1");
    assert_contains(result.out, "in_speed_mps,");
    ck_assert_str_eq(read_file("status"), "3\n");
}
END_TEST

START_TEST(an_output_is_replaced_only_by_a_whole_result)
{
    const char *line = sample_line(_i);

    make_old_file("result");
    ck_assert_int_eq(shell("%s --output out/result --speed 1", line).status, 2);
    assert_old_file_alone("result");
    ck_assert_int_eq(shell("ulimit -f 0; %s --output out/result", line).status, 3);
    assert_old_file_alone("result");

    const outcome whole = shell("%s --format json --output out/result", line);
    ck_assert(whole.status == 0 && !*whole.out);
    ck_assert(shell("cat out/result").json);
}
END_TEST

START_TEST(an_input_is_never_written_over)
{
    const char *line = sample_line(_i);
    const char *input = SAMPLES[_i].input;
    const char *before = read_file(input);

    shell("ln -s %s soft.svg && ln %s hard", input, input);
    assert_refused(shell("%s --output ./%s", line, input), "not overwritten");
    assert_refused(shell("%s --output hard", line), "not overwritten");
    assert_refused(shell("%s --plot soft.svg", line), "not overwritten");
    assert_refused(shell("%s --plot both.svg --output ./both.svg", line), "not overwritten");
    ck_assert_str_eq(read_file(input), before);
}
END_TEST

START_TEST(neither_is_a_drag_file_or_standard_input)
{
    const char *run = "run --mass 10g --diameter 8mm --speed 800m/s --range 100m";
    write_file("cd.csv", "mach,cd\n0,0.2\n1,0.4\n3,0.3\n");
    write_file("own.ini", "drag = cd.csv\n");
    assert_refused(ballref("%s own.ini --output cd.csv", run), "not overwritten");
    assert_refused(ballref("%s - --output own.ini <own.ini", run), "not overwritten");
}
END_TEST

START_TEST(nor_a_file_that_only_another_input_names)
{
    static const char *const LINES[] = {
        "sweep shot.ini --vary drag=G7,cases/cd.csv --output cases/cd.csv",
        "validate cases --output cases/own.ini",
        "validate cases --output cases/rows.csv",
        "validate cases --output cases/../cases/cd.csv",
        "validate cases --plot link.svg",
    };
    write_file("shot.ini", "mass = 10 g\ndiameter = 8 mm\nspeed = 800 m/s\nrange = 100 m\n");
    shell("mkdir cases && ln -s cases/rows.csv link.svg");
    write_file("cases/cd.csv", "mach,cd\n0,0.2\n1,0.4\n3,0.3\n");
    write_file("cases/rows.csv", "range_m,speed_mps\n0,800\n1,799\n");
    write_file(
        "cases/own.ini",
        "drag = cd.csv\nmass = 10 g\ndiameter = 8 mm\nspeed = 800 m/s\n"
        "[case]\ntitle = t\norigin = o\nkind = published table\nsource = s\nrows = rows.csv\n"
        "[tolerance]\nall = 1 digit\nreason = r\n");
    const char *before = shell("cat cases/*").out;
    const outcome result = ballref("%s", LINES[_i]);
    ck_assert_msg(result.status == 2, "%s", result.err);
    assert_contains(result.err, "is an input, and is not overwritten");
    ck_assert_str_eq(shell("cat cases/*").out, before);
}
END_TEST

START_TEST(two_outputs_never_share_a_file)
{
    const char *line = sample_line(SAMPLE_COUNT - 1);
    shell("ln -s new.svg dangling");
    assert_refused(shell("%s --plot new.svg --output dangling", line), "another output");
    const outcome result = shell("%s --plot a.svg --plot-source --output a.svg.gp", line);
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "another output");
}
END_TEST

START_TEST(no_passing_junit_file_outlives_an_error)
{
    static const char *const FAULTS[] = {"--log missing.csv", "--speed fast", "--no-such-option 1"};
    const char *rest = "--within 1m --log log.csv --junit out.xml";

    write_sample_inputs();
    ck_assert_int_eq(ballref("check shot.ini %s", rest).status, 0);
    ck_assert_int_eq(ballref("check shot.ini %s %s", FAULTS[_i], rest).status, 2);
    assert_contains(read_file("out.xml"), "errors=\"1\"");
    ck_assert_int_eq(shell("python3 -c 'import xml.dom.minidom as x; x.parse(\"out.xml\")'").status,
                     0);

    const char *log = read_file("log.csv");
    ballref("check shot.ini %s %s --junit log.csv", FAULTS[_i], rest);
    ck_assert_str_eq(read_file("log.csv"), log);
}
END_TEST

START_TEST(an_empty_shard_replaces_its_old_part)
{
    write_sample_inputs();
    write_file("part", "old");
    ck_assert_int_eq(
        ballref("sweep shot.ini --vary speed=700m/s,800m/s --format csv --shard 4/9 --output part")
            .status,
        0);
    ck_assert_str_eq(read_file("part"), "");
}
END_TEST

START_TEST(without_a_working_gnuplot_the_numbers_still_come)
{
    const char *line = text_of("PATH=$PWD %s --format json --plot out/a.svg", sample_line(_i));

    make_old_file("a.svg");
    const outcome missing = shell("%s", line);
    assert_trouble(missing, "cannot run gnuplot");
    ck_assert(missing.json);

    write_file("gnuplot", "#!/bin/sh\necho '<svg'\nkill -9 $$\n");
    const outcome dying = shell("chmod +x gnuplot && %s", line);
    assert_trouble(dying, "gnuplot was killed");
    ck_assert(dying.json);
    assert_old_file_alone("a.svg");
}
END_TEST

START_TEST(awkward_file_names_stay_text)
{
    write_sample_inputs();
    setenv("NAME", "| touch ran; `touch ran` $(touch ran) '\" <b>&\n\\ %s\xFF", 1);
    const outcome result = shell("mkdir \"$NAME\" && cp %s \"$NAME/$NAME.ini\" && "
                                 "TMPDIR=\"$PWD/$NAME\" \"$BALLREF\" %s \"$NAME/$NAME.ini\" "
                                 "--format json --plot \"$NAME.svg\" --output \"$NAME.json\" && "
                                 "python3 -c 'import sys, xml.dom.minidom as x; "
                                 "x.parse(sys.stdin.buffer)' <\"$NAME.svg\" && cat \"$NAME.json\"",
                                 SAMPLES[_i].input, SAMPLES[_i].command);
    ck_assert_msg(result.status == 0 && result.json, "%.500s", result.err);
    ck_assert_str_eq(shell("find . -name ran").out, "");
}
END_TEST

START_TEST(an_awkward_name_in_a_scene_stays_text)
{
    const char *name = "`touch ran` '\" <b> | &";

    write_sample_inputs();
    write_file("named.ini", text_of("%s[wall %s]\ndistance = 50 m\nthickness = 1 cm\n"
                                    "material = pine\n",
                                    read_file("scene.ini"), name));
    const outcome result = ballref("scene named.ini --format json --plot a.svg");
    ck_assert_str_eq(string_at(result.json, "events.0.object"), name);
    /* A label in a data file cannot hold a double quote, and shows a single one. */
    assert_contains(read_file("a.svg"), "`touch ran` '' &lt;b> | &amp;");
    ck_assert_int_ne(access("ran", F_OK), 0);
}
END_TEST

START_TEST(a_german_locale_changes_nothing)
{
    const char *folder = keep(realpath(".", NULL), free);
    const char *run = text_of("%s --plot a.svg && cat a.svg", sample_line(0));
    const char *plain = shell("%s", run).out;

    ck_assert_int_eq(shell("localedef -i de_DE -f ISO-8859-1 ./de_DE").status, 0);
    setenv("LOCPATH", folder, 1);
    setenv("LC_ALL", "de_DE", 1);
    ck_assert_str_eq(shell("locale decimal_point").out, ",\n");
    ck_assert_msg(strcmp(shell("%s", run).out, plain) == 0, "the table or the plot differs");
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        const outcome result = shell("%s --format json --plot a.svg", sample_line(i));
        ck_assert_msg(result.status == 0 && result.json, "%s: %s", SAMPLES[i].command, result.err);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    const TTest *const for_each_command[] = {
        a_full_disk_is_reported,
        a_closed_pipe_ends_the_command_without_a_signal,
        an_output_is_replaced_only_by_a_whole_result,
        without_a_working_gnuplot_the_numbers_still_come,
    };
    for (int i = 0; i < COUNT(for_each_command); i++) {
        tcase_add_loop_test(tests, for_each_command[i], 0, SAMPLE_COUNT);
    }
    tcase_add_loop_test(tests, an_input_is_never_written_over, 0, SAMPLES_WITH_INPUT);
    tcase_add_loop_test(tests, awkward_file_names_stay_text, 0, SAMPLES_WITH_INPUT);
    tcase_add_test(tests, an_awkward_name_in_a_scene_stays_text);
    tcase_add_test(tests, a_reader_that_leaves_stops_a_long_sweep);
    tcase_add_test(tests, neither_is_a_drag_file_or_standard_input);
    tcase_add_loop_test(tests, nor_a_file_that_only_another_input_names, 0, 5);
    tcase_add_loop_test(tests, no_passing_junit_file_outlives_an_error, 0, 3);
    tcase_add_test(tests, two_outputs_never_share_a_file);
    tcase_add_test(tests, an_empty_shard_replaces_its_old_part);
    tcase_add_test(tests, a_german_locale_changes_nothing);
}
