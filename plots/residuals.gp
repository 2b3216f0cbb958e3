# What a fit leaves of the measurements. DATA has the range, measured, fitted, their difference and
# its standard deviation. Variable: TITLE.

Y_TEXT = with_unit(DATA_heading[4], DATA_unit[4])
set title titled(TITLE, Y_TEXT)
set xlabel with_unit(DATA_heading[1], DATA_unit[1])
set ylabel beside(Y_TEXT)
stats DATA using ($1 / DATA_size[1]) nooutput
set xrange [-0.03 * STATS_max:1.03 * STATS_max]
set xzeroaxis linetype 1 linecolor rgb GREY
plot DATA using ($1 / DATA_size[1]):($4 / DATA_size[4]):($5 / DATA_size[4]) \
    with yerrorbars linestyle 1 linewidth 1 title 'With one standard deviation'
