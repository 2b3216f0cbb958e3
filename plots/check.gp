# A log's miss against the reference. DATA: range or time, the miss allowed, then the series.
# SIGNED is 1 if those have a direction, and 0 if they are sizes.

Y_TEXT = with_unit('Miss', DATA_unit[2])
set title titled('Miss against the reference', Y_TEXT)
set xlabel with_unit(DATA_heading[1], DATA_unit[1])
set ylabel beside(Y_TEXT)

shown(i) = column(i) / DATA_size[i]
plot for [band = 1:!TEXT_ONLY] DATA using (shown(1)):(SIGNED ? -shown(2) : 0):(shown(2)) \
        with filledcurves fillcolor rgb '#dddddd' title DATA_heading[2], \
    for [i = 3:DATA_columns] DATA using (shown(1)):(shown(i)) with lines \
        linestyle (i - 3) % 35 + 1 title DATA_heading[i]
