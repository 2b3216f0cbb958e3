/* One quick, valid use of each command, for the tests that hold all commands to one standard. */
#ifndef TESTS_CLI_SAMPLES_H
#define TESTS_CLI_SAMPLES_H

#include "../support/support.h"

typedef struct sample {
    const char *command; /* with its own options */
    const char *input;   /* the file that it reads: empty for the last sample alone */
    const char *names;   /* paths in its JSON that outside tools rely on */
} sample;

extern const sample SAMPLES[];
extern const int SAMPLE_COUNT, SAMPLES_WITH_INPUT;

/* Writes the samples' input files into the test's folder. */
void write_sample_inputs(void);

/* The same, and returns the shell command of one sample. */
const char *sample_line(int index);

/* Exit status 2, no result, and a message that holds `cause`. */
void assert_refused(outcome result, const char *cause);

#endif
