# Error against cost, side by side: WORK has the evaluations, TIME the seconds, then a column a model.
# Variable: HEIGHT, of the picture.

set logscale xy
key_rows = ceil((WORK_columns - 1) / 3.0)
error(i) = column(i) > 0 ? column(i) / WORK_size[2] : NaN

set multiplot title 'Error against cost'
set tmargin at screen 0.92
set bmargin at screen (100.0 + 22 * key_rows) / HEIGHT
set lmargin at screen 0.11
set rmargin at screen 0.51
set xlabel WORK_heading[1]
set ylabel with_unit('Worst error', WORK_unit[2])
set key at screen 0.5, screen 0.01 center bottom vertical maxrows key_rows
plot for [i = 2:WORK_columns] WORK using 1:(error(i)) \
    with linespoints linestyle (i - 2) % 35 + 1 title WORK_heading[i]

set lmargin at screen 0.57
set rmargin at screen 0.97
set xlabel 'Time (us)'
unset ylabel
set format y ''
unset key
plot for [i = 2:TIME_columns] TIME using (1e6 * $1):(error(i)) \
    with linespoints linestyle (i - 2) % 35 + 1
unset multiplot
