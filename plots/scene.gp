# A scene from the side. PATHS, GAME, HITS and OUTLINES have the columns x, y and speed, with an
# empty row between lines; LABELS has x, y and a name.
# Variables: MODEL, TEST and RATE of the game; TOP_SPEED; LEFT, RIGHT, BOTTOM and TOP in metres.

unset datafile
set datafile separator comma
far(value) = value / PATHS_size[1]
fast(value) = value / PATHS_size[3]

Y_TEXT = with_unit('Height', PATHS_unit[2])
set title titled('Side view', Y_TEXT) offset 0, 0.6
set xlabel with_unit('Downrange', PATHS_unit[1])
set ylabel beside(Y_TEXT)
set cblabel with_unit('Speed', PATHS_unit[3]) offset 1.2, 0
set xrange [far(LEFT):far(RIGHT)]
set yrange [far(BOTTOM):far(TOP)]
set cbrange [0:TOP_SPEED > 0 ? fast(TOP_SPEED) : 1]
set clip two
if (!TEXT_ONLY) { set key width -4 }
set palette defined (0 '#440154', 1 '#3B528B', 2 '#21918C', 3 '#5EC962', 4 '#E0C800')

parts = 'NaN notitle'
if (OUTLINES_rows > 0 && !TEXT_ONLY) {
    parts = parts . ', OUTLINES using (far($1)):(far($2)) with filledcurves closed' . \
        ' fillstyle solid 1 noborder linecolor rgb PALE notitle'
}
if (OUTLINES_rows > 0) {
    parts = parts . ', OUTLINES using (far($1)):(far($2)) with lines linecolor rgb GREY notitle'
}
if (PATHS_rows > 0 && TEXT_ONLY) {
    parts = parts . ', PATHS using (far($1)):(far($2)) with lines linestyle 1 title "Reference"'
}
if (PATHS_rows > 0 && !TEXT_ONLY) {
    parts = parts . ', PATHS using (far($1)):(far($2)):(fast($3)) with lines linewidth 3' . \
        ' linecolor palette title "Reference"'
}
game_title = sprintf('%s at %g Hz, %s', MODEL, RATE, TEST)
if (GAME_rows > 0) {
    parts = parts . ', GAME using (far($1)):(far($2)) with lines dashtype 2 linewidth 1.2' . \
        ' linecolor rgb VERMILION title game_title'
}
if (HITS_rows > 0) {
    parts = parts . ', HITS using (far($1)):(far($2)) with points pointtype 6 pointsize 0.9' . \
        ' linecolor rgb BLACK title "Hit"'
}
if (LABELS_rows > 0) {
    parts = parts . ', LABELS using (far($1)):(far($2) - 1e-9):3 with labels offset 0, 0.6' . \
        ' noenhanced notitle'
}
evaluate 'plot ' . parts
