# Error against cost, side by side: WORK has the evaluations, TIME the seconds, then a column a model.

set logscale xy
set format y '%g'
key_share = TEXT_ONLY ? 0.25 : 0.09 + 0.04 * ceil((WORK_columns - 1) / 4.0)
error(i) = column(i) > 0 ? column(i) / WORK_size[2] : NaN

set multiplot title 'Error against cost'
set tmargin at screen 0.92
set bmargin at screen key_share + 0.06
set lmargin at screen 0.11
set rmargin at screen 0.53
set xlabel WORK_heading[1]
set ylabel with_unit('Worst error', WORK_unit[2])
set key at screen 0.5, screen 0.01 center bottom horizontal maxcolumns 4
plot for [i = 2:WORK_columns] WORK using 1:(error(i)) \
    with linespoints linestyle (i - 2) % 35 + 1 title WORK_heading[i]

set lmargin at screen 0.56
set rmargin at screen 0.97
set xlabel 'Time (us)'
unset ylabel
set format y ''
unset key
plot for [i = 2:TIME_columns] TIME using (1e6 * $1):(error(i)) \
    with linespoints linestyle (i - 2) % 35 + 1
unset multiplot
