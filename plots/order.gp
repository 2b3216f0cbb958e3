# Convergence. SMOOTH and GIVEN have the tick, then a column a model: with smooth drag, and with the
# scenario's own. ORDERS has a row a model: its textbook order, or 0.

MODELS = SMOOTH_columns - 1
# As text, so that a gap in one column does not take its row out of `stats`.
change(i) = strcol(i + 1) eq 'NaN' || column(i + 1) <= 0 ? NaN : column(i + 1) / SMOOTH_size[2]
Y_TEXT = with_unit('Change on halving the tick', SMOOTH_unit[2])

array ORDER[MODELS]
set datafile missing 'none'
stats ORDERS using (ORDER[int($0) + 1] = int($1)) nooutput

# A guide of slope p starts at the coarsest tick, under the lowest smooth curve of that order.
array START[10]
array TICK[10]
do for [p = 1:10] { START[p] = NaN; TICK[p] = 0 }
LOW = 1e300; HIGH = 0
extend(v) = v != v ? 0 : (LOW = v < LOW ? v : LOW, HIGH = v > HIGH ? v : HIGH, 0)
note(p, h, v) = v != v || h < TICK[p] || (h == TICK[p] && v > START[p]) ? 0 : \
    (START[p] = v, TICK[p] = h, 0)
stats SMOOTH using 1:(sum [i = 1:MODELS] (ORDER[i] == 0 ? 0 : \
    extend(change(i)) + note(ORDER[i], $1, change(i)))) nooutput name 'TICKS'
stats GIVEN using (sum [i = 1:MODELS] extend(change(i))) nooutput
set datafile missing NaN
if (HIGH == 0) { LOW = 1e-16; HIGH = 1 }
guide(p, h) = START[p] / 6 * (h / TICK[p]) ** p

set logscale xy
set xrange [TICKS_min_x / 1.3:TICKS_max_x * 1.3]
set yrange [LOW / 10:HIGH * 3]
evaluate OPEN_MARKS
if (!TEXT_ONLY) { evaluate POWERS_OF_TEN; set format y '10^{%T}' }
do for [p = 1:10] {
    if (TICK[p] > 0 && !TEXT_ONLY) {
        set arrow from TICK[p] / 16, guide(p, TICK[p] / 16) to TICK[p], guide(p, TICK[p]) nohead \
            linecolor rgb GREY linewidth 1
        set label sprintf('slope %d', p) at TICK[p] / 16, guide(p, TICK[p] / 16) left \
            offset 0.6, -0.4 textcolor rgb GREY
    }
}

KEY_ROWS = ceil(MODELS / 4.0)
set multiplot title titled('Order of convergence', Y_TEXT)
set tmargin at screen 0.86
set bmargin at screen (TEXT_ONLY ? 0.3 : (90.0 + 22 * KEY_ROWS) / PLOT_HEIGHT)
set xlabel 'Tick (s)'
set style data linespoints

set lmargin at screen 0.13
set rmargin at screen 0.53
set title 'Smooth drag'
set ylabel beside(Y_TEXT)
set key at screen 0.5, screen 0.01 center bottom vertical maxrows KEY_ROWS
plot for [i = 1:MODELS] SMOOTH using 1:(change(i)) linestyle (i - 1) % 35 + 1 \
    title (ORDER[i] ? SMOOTH_heading[i + 1] : '')

set lmargin at screen 0.57
set rmargin at screen 0.97
set title 'This drag'
unset ylabel
set format y ''
unset key
plot for [i = 1:MODELS] GIVEN using 1:(change(i)) linestyle (i - 1) % 35 + 1
unset multiplot
