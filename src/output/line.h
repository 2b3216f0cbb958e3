/* A line of output, gathered so that the stream is called once for it. */
#ifndef OUTPUT_LINE_H
#define OUTPUT_LINE_H

#include <stdio.h>

typedef struct line_buffer {
    FILE *out;
    size_t used;
    char text[1024];
} line_buffer;

/* Not an initializer, which would clear the text too. */
static inline void line_start(line_buffer *line, FILE *out)
{
    line->out = out;
    line->used = 0;
}

static inline void line_flush(line_buffer *line)
{
    fwrite(line->text, 1, line->used, line->out);
    line->used = 0;
}

static inline void line_put(line_buffer *line, const char *text)
{
    for (; *text; text++) {
        if (line->used == sizeof line->text) {
            line_flush(line);
        }
        line->text[line->used++] = *text;
    }
}

#endif
