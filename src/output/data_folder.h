#ifndef OUTPUT_DATA_FOLDER_H
#define OUTPUT_DATA_FOLDER_H

/* Takes argv[0], for systems without /proc. */
void data_folder_start(const char *program);

/* The path of "plots/lines.gp", "validation" and the like, which the caller frees. They are in
 * $BALLREF_DATA if that is set; else in the first that exists of ballref-data beside the program,
 * ../share/ballref from it, and the folder that it was configured with. */
char *data_path(const char *relative) __attribute__((returns_nonnull));

#endif
