#include "cli/report/page.h"

#include "output/output.h"

#include <stdarg.h>
#include <stdlib.h>

static const char STYLE[] =
    "body{font:16px/1.5 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:56rem;"
    "margin:0 auto;padding:1rem}"
    "h1,h2,h3{line-height:1.2}h2{margin-top:3rem;border-bottom:1px solid #ccc;padding-bottom:.3rem}"
    "a{color:#005a8d}p,summary{overflow-wrap:anywhere}"
    "h1+h2{margin-top:1.5rem}.wide{overflow-x:auto}"
    "table{border-collapse:collapse;font-size:.875rem;margin:.5rem 0}"
    "th,td{padding:.25rem .6rem;border-bottom:1px solid #ddd;text-align:left;vertical-align:top}"
    "th{border-bottom:2px solid #999;vertical-align:bottom}"
    ".number{text-align:right;font-variant-numeric:tabular-nums}td.number{white-space:nowrap}"
    "figure{margin:1.5rem 0}"
    "img{display:block;width:100%;max-width:800px;height:auto}"
    "figcaption,.data{font-size:.875rem;color:#444}.data{margin-top:0}"
    "details{border-bottom:1px solid #ddd;padding:.3rem 0}summary{cursor:pointer}"
    "summary b{display:inline-block;min-width:4.4em;white-space:nowrap;color:#fff;"
    "text-align:center;font-size:.8rem;"
    "border-radius:3px}"
    ".pass{background:#0072b2}.known{background:#8a6100}.FAIL{background:#b33a00}"
    "summary span{color:#555}details>div[id]{scroll-margin-top:4rem}"
    "@media(max-width:32rem){body{padding:.6rem}table{font-size:.75rem}th,td{padding:.2rem}}"
    "@media print{figure,tr{break-inside:avoid}h2,h3{break-after:avoid}}";

/* HTML that is gathered in memory. */
typedef struct draft {
    FILE *stream;
    char *text;
    size_t size;
} draft;

struct report {
    const char *folder;
    bool imperial;
    draft contents, body;
    size_t opening_size; /* of the body above the contents */
    int heading_count;
    cli_exit outcome;
    bref_error failure; /* the first */
};

report *report_new(const char *folder, bool imperial)
{
    report *page = must_have(calloc(1, sizeof *page));
    *page = (report){.folder = folder, .imperial = imperial};
    page->contents.stream = must_have(open_memstream(&page->contents.text, &page->contents.size));
    page->body.stream = must_have(open_memstream(&page->body.text, &page->body.size));
    return page;
}

bool report_imperial(const report *page)
{
    return page->imperial;
}

static bool succeeded(report *page, bref_status status, const bref_error *err)
{
    if (status != BREF_OK && page->outcome == EXIT_DONE) {
        page->outcome = status == BREF_ERR_INPUT ? EXIT_BAD_INPUT : EXIT_TROUBLE;
        page->failure = *err;
    }
    return status == BREF_OK;
}

static bool open_file(report *page, const char *name, const char *ending, output *file)
{
    bref_error err;
    char *path = text_format("%s/%s%s", page->folder, name, ending);
    const bool opened = succeeded(page, output_open(file, path, &err), &err);
    free(path);
    return opened;
}

static bool finish_file(report *page, output *file)
{
    bref_error err;
    return succeeded(page, output_finish(file, &err), &err);
}

static void enclose(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    text_write_xml(out, text);
    fputs(after, out);
}

static void write_formatted(FILE *out, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static void write_formatted(FILE *out, const char *format, va_list arguments)
{
    char *text = text_vformat(format, arguments);
    text_write_xml(out, text);
    free(text);
}

void report_heading(report *page, const char *text)
{
    page->heading_count++;
    fprintf(page->contents.stream, "<li><a href=\"#section-%d\">", page->heading_count);
    enclose(page->contents.stream, "", text, "</a></li>\n");
    fprintf(page->body.stream, "<h2 id=\"section-%d\">", page->heading_count);
    enclose(page->body.stream, "", text, "</h2>\n");
}

void report_place_contents(report *page)
{
    fflush(page->body.stream);
    page->opening_size = page->body.size;
}

void report_subheading(report *page, const char *text)
{
    enclose(page->body.stream, "<h3>", text, "</h3>\n");
}

void report_paragraph(report *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("<p>", page->body.stream);
    write_formatted(page->body.stream, format, arguments);
    fputs("</p>\n", page->body.stream);
    va_end(arguments);
}

void report_fact(report *page, const char *label, const char *text)
{
    if (*text) {
        enclose(page->body.stream, "<p><b>", label, ":</b> ");
        enclose(page->body.stream, "", text, "</p>\n");
    }
}

void report_link(report *page, const char *anchor, const char *label, const char *text)
{
    enclose(page->body.stream, "<p><a href=\"#", anchor, "\">");
    enclose(page->body.stream, "<b>", label, "</b></a>: ");
    enclose(page->body.stream, "", text, "</p>\n");
}

void report_fold(report *page, const char *anchor, const char *name, const char *verdict,
                 const char *title, bool open)
{
    FILE *out = page->body.stream;
    fprintf(out, "<details%s><summary><b class=\"%s\">%s</b> ", open ? " open" : "", verdict,
            verdict);
    enclose(out, "", name, " ");
    enclose(out, "<span>", title, "</span></summary>\n");
    /* A browser unfolds the part when a link leads inside it. */
    enclose(out, "<div id=\"", anchor, "\"></div>\n");
}

void report_end_fold(report *page)
{
    fputs("</details>\n", page->body.stream);
}

/* Saves the rows, and links to them. */
static void offer_data(report *page, const char *name, const sheet *rows)
{
    output file;
    if (open_file(page, name, ".csv", &file)) {
        sheet_write_csv(rows, file.stream);
        if (finish_file(page, &file)) {
            enclose(page->body.stream, " <a href=\"", name, ".csv\">");
            enclose(page->body.stream, "", name, ".csv</a>");
        }
    }
}

void report_table(report *page, const char *name, const sheet *rows)
{
    FILE *out = page->body.stream;
    fputs("<div class=\"wide\">", out);
    sheet_write_html(rows, out, page->imperial);
    fputs("</div>\n", out);
    if (name) {
        fputs("<p class=\"data\">Data:", out);
        offer_data(page, name, rows);
        fputs("</p>\n", out);
    }
}

static void show_picture(report *page, const char *name, const plot *figure)
{
    FILE *out = page->body.stream;
    bref_error err;
    char *path = text_format("%s/%s.svg", page->folder, name);
    if (succeeded(page, plot_draw(figure, path, &err), &err)) {
        enclose(out, "<a href=\"", name, ".svg\">");
        enclose(out, "<img loading=\"lazy\" src=\"", name, ".svg\" ");
        enclose(out, "alt=\"Plot: ", name, "\"");
        fprintf(out, " width=\"%d\" height=\"%d\"></a>\n", plot_width(figure), plot_height(figure));
    } else {
        enclose(out, "<p><i>", err.message, "</i></p>\n");
    }
    free(path);
}

void report_figure(report *page, const char *name, const plot *figure, const char *caption, ...)
{
    FILE *out = page->body.stream;
    fputs("<figure>", out);
    show_picture(page, name, figure);
    fputs("<figcaption>", out);
    va_list arguments;
    va_start(arguments, caption);
    write_formatted(out, caption, arguments);
    va_end(arguments);
    int saved = 0;
    for (int i = 0; i < PLOT_MAX_VARIABLES; i++) {
        if (figure->variables[i].rows) {
            char *numbered = text_format("%s-%d", name, ++saved);
            fputs(saved == 1 ? " Data:" : ",", out);
            offer_data(page, saved == 1 ? name : numbered, figure->variables[i].rows);
            free(numbered);
        }
    }
    fputs("</figcaption></figure>\n", out);
}

static const char *finished(draft *part)
{
    return must_have(fclose(part->stream) == 0 ? part->text : NULL);
}

cli_exit report_finish(report *page)
{
    const char *contents = finished(&page->contents);
    const char *body = finished(&page->body);
    output file;
    /* With an index of ours, the next run would take every file there for its own. */
    if (page->outcome != EXIT_BAD_INPUT && open_file(page, "index", ".html", &file)) {
        fprintf(
            file.stream,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n" REPORT_MARK
            "\n<style>%s</style>\n</head>\n<body>\n"
            "<h1>ballref %s: validation report</h1>\n%.*s"
            "<nav><h2>Contents</h2><ol>\n%s</ol></nav>\n%s"
            "</body>\n</html>\n",
            STYLE, bref_version(), (int)page->opening_size, body, contents,
            body + page->opening_size);
        if (finish_file(page, &file)) {
            cli_say("the report is %s/index.html", page->folder);
        }
    }
    const cli_exit outcome = page->outcome;
    if (outcome != EXIT_DONE) {
        cli_say("the report is incomplete: %s", page->failure.message);
    }
    free(page->contents.text);
    free(page->body.text);
    free(page);
    return outcome;
}
