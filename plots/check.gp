# A log's miss against the reference. DATA: range or time, the miss allowed, then the series.
# SIGNED is 1 if those have a direction, and 0 if they are sizes. If REMAINDER has rows (time, range,
# speed, then three parts of an acceleration), a second panel shows them. BY_TIME is 1 or 0.

PANELS = exists('REMAINDER_rows') && REMAINDER_rows > 0 ? 2 : 1
if (PANELS == 2) {
    set multiplot layout 2, 1
    if (!TEXT_ONLY) { set lmargin 11 }
}

Y_TEXT = with_unit('Miss', DATA_unit[2])
set title titled('Miss against the reference', Y_TEXT)
set xlabel with_unit(DATA_heading[1], DATA_unit[1])
set ylabel beside(Y_TEXT)

shown(i) = column(i) / DATA_size[i]
plot for [band = 1:!TEXT_ONLY] DATA using (shown(1)):(SIGNED ? -shown(2) : 0):(shown(2)) \
        with filledcurves fillcolor rgb '#dddddd' title DATA_heading[2], \
    for [i = 3:DATA_columns] DATA using (shown(1)):(shown(i)) with lines \
        linestyle (i - 3) % 35 + 1 title DATA_heading[i]

if (PANELS == 2) {
    Y_TEXT = with_unit('Acceleration', REMAINDER_unit[4])
    set title 'What no finding explains' . (TEXT_ONLY ? ': ' . Y_TEXT : '')
    set ylabel beside(Y_TEXT)
    set xrange [GPVAL_X_MIN:GPVAL_X_MAX]
    AT = BY_TIME ? 1 : 2
    left(i) = column(i) / REMAINDER_size[i]
    plot for [i = 4:6] REMAINDER using (left(AT)):(left(i)) with lines \
        linestyle (i == 4 ? 3 : i - 4) title REMAINDER_heading[i]
    unset multiplot
}
