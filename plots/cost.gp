# Error against cost: WORK has the evaluations, TIME the seconds, then each a column a method.
# The first GAMES methods are games. GSL's steppers follow in pairs: with knots, and without.

# As text, so that a gap in one column does not take its row out of `stats`.
error(i) = strcol(i) eq 'NaN' || column(i) <= 0 ? NaN : column(i) / WORK_size[2]
FIRST_STEPPER = GAMES + 2
STEPPERS = (WORK_columns - GAMES - 1) / 2
Y_TEXT = with_unit('Worst error', WORK_unit[2])

# All panels share their ranges.
LOW = 1e300; HIGH = 0
note(v) = v != v ? 0 : (LOW = v < LOW ? v : LOW, HIGH = v > HIGH ? v : HIGH, 0)
set datafile missing 'none'
stats WORK using 1:(sum [i = 2:WORK_columns] note(error(i))) nooutput name 'WORKED'
stats TIME using (1e6 * $1) nooutput name 'TIMED'
set datafile missing NaN
if (HIGH == 0) { LOW = 1e-16; HIGH = 1 }

set logscale xy
set yrange [LOW / 2:HIGH * 2]
evaluate OPEN_MARKS
if (!TEXT_ONLY) { evaluate POWERS_OF_TEN; set format xy '10^{%T}' }
set style data linespoints
set multiplot title titled('Error against cost', Y_TEXT)
unset title

do for [panel = 0:3] {
    upper = panel < 2
    timed = panel % 2
    set tmargin at screen (upper ? 0.93 : 0.49)
    set bmargin at screen (upper ? 0.56 : 0.12)
    set lmargin at screen (timed ? 0.44 : 0.11)
    set rmargin at screen (timed ? 0.73 : 0.40)
    set format y (timed ? '' : TEXT_ONLY ? '%g' : '10^{%T}')
    set ylabel (timed ? '' : beside(Y_TEXT))
    set xlabel (upper ? '' : !timed ? WORK_heading[1] : TEXT_ONLY ? 'Time (us)' : 'Time (µs)')
    set xrange [(timed ? TIMED_min : WORKED_min_x) / 1.5 + 1e-3:(timed ? TIMED_max : WORKED_max_x) * 1.5]
    if (timed) {
        set key at screen 0.74, screen (upper ? 0.93 : 0.49) left top vertical width 0 height 0
    } else {
        unset key
    }
    DATA = timed ? TIME : WORK
    if (upper) {
        plot for [i = 2:GAMES + 1] DATA using ($1 * (timed ? 1e6 : 1)):(error(i)) \
            linestyle (i - 2) % 35 + 1 title WORK_heading[i]
    } else {
        plot for [k = 0:2 * STEPPERS - 1] DATA using ($1 * (timed ? 1e6 : 1)):(error(FIRST_STEPPER + k)) \
            linecolor rgb COLOURS[k / 2 + 1] linewidth 1.6 dashtype 1 + k % 2 \
            pointtype MARKS[k / 2 + 1] - k % 2 pointsize 0.7 title WORK_heading[FIRST_STEPPER + k]
    }
}
unset multiplot
