/* `make bench`. Usage: bench PROGRAM SOURCE_FOLDER [TABLE]..., in a folder that it may write to. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    void (*print)(void);
} TABLES[] = {{"rounds", print_rounds},
              {"sweeps", print_sweeps},
              {"calls", print_calls},
              {"commands", print_commands}};

int main(int argc, char **argv)
{
    must(argc >= 3 && setenv("B", argv[1], 1) == 0 && setenv("S", argv[2], 1) == 0,
         "usage: bench PROGRAM SOURCE_FOLDER [rounds|sweeps|calls|commands]...");
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; i < BREF_COUNT(TABLES); i++) {
        bool wanted = argc == 3;
        for (int word = 3; word < argc; word++) {
            wanted = wanted || strcmp(argv[word], TABLES[i].name) == 0;
        }
        if (wanted) {
            TABLES[i].print();
            putchar('\n');
        }
    }
    return 0;
}
