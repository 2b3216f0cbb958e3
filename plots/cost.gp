# Error against cost: WORK has the evaluations, TIME the seconds, then each a column a model.
# Variable: HEIGHT, of the picture.

set logscale xy
key_rows = ceil((WORK_columns - 1) / 3.0)
error(i) = column(i) > 0 ? column(i) / WORK_size[2] : NaN

Y_TEXT = with_unit('Worst error', WORK_unit[2])
evaluate OPEN_MARKS
if (!TEXT_ONLY) { evaluate POWERS_OF_TEN; set format xy '10^{%T}' }

set multiplot title titled('Error against cost', Y_TEXT)
set tmargin at screen 0.92
set bmargin at screen (100.0 + 22 * key_rows) / HEIGHT
set lmargin at screen 0.13
set rmargin at screen 0.52
set xlabel WORK_heading[1]
set ylabel beside(Y_TEXT)
set key at screen 0.5, screen 0.01 center bottom vertical maxrows key_rows
plot for [i = 2:WORK_columns] WORK using 1:(error(i)) \
    with linespoints linestyle (i - 2) % 35 + 1 title WORK_heading[i]

set lmargin at screen 0.58
set rmargin at screen 0.97
set xlabel (TEXT_ONLY ? 'Time (us)' : 'Time (µs)')
unset ylabel
set format y ''
unset key
plot for [i = 2:TIME_columns] TIME using (1e6 * $1):(error(i)) \
    with linespoints linestyle (i - 2) % 35 + 1
unset multiplot
