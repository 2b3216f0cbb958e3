# What a fit leaves of the measurements. DATA has the range or time, measured, fitted, their
# difference, its standard deviation and the row's weight. Variable: TITLE.

Y_TEXT = with_unit(DATA_heading[4], DATA_unit[4])
set title titled(TITLE, Y_TEXT)
set xlabel with_unit(DATA_heading[1], DATA_unit[1])
set ylabel beside(Y_TEXT)
stats DATA using ($1 / DATA_size[1]):6 nooutput
MARGIN = 0.03 * (STATS_max_x > STATS_min_x ? STATS_max_x - STATS_min_x : STATS_max_x)
set xrange [STATS_min_x - MARGIN:STATS_max_x + MARGIN]
set xzeroaxis linetype 1 linecolor rgb GREY
plot DATA using ($1 / DATA_size[1]):($6 > 0 ? $4 / DATA_size[4] : NaN):($5 / DATA_size[4]) \
         with yerrorbars linestyle 1 linewidth 1 title 'With one standard deviation', \
     for [any = 1:STATS_min_y == 0] DATA \
         using ($1 / DATA_size[1]):($6 > 0 ? NaN : $4 / DATA_size[4]) \
         with points linestyle 2 pointtype 2 title 'Left out'
