/* A drag curve that is accepted is one that the solver can take. */
#include "input/drag_file.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bref_drag_file file;
    bref_error err = {""};

    if (accepted(bref_drag_file_read(&(bref_source){.name = save_input(data, size)}, &file, &err),
                 &err)) {
        REQUIRE(file.count >= 3 && file.count <= BREF_MAX_DRAG_POINTS);
        REQUIRE(isfinite(file.mass + file.diameter + file.length));
        for (size_t i = 0; i < file.count; i++) {
            REQUIRE(isfinite(file.mach[i]) && isfinite(file.cd[i]) && file.cd[i] > 0);
            REQUIRE(i ? file.mach[i] > file.mach[i - 1] : file.mach[i] >= 0);
        }
        bref_drag_file_release(&file);
    }
    return 0;
}
