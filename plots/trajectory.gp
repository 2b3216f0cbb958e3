# One shot: offsets from the line of sight above, speed below.
# CURVE and ROWS have the columns range (or time), path, windage, speed and range again.
# Variables: TITLE, SIDEWAYS (show the windage), BY_TIME (show the range as a curve).

x(value) = value / CURVE_size[1]
offset(value) = value / CURVE_size[2]

MARK = ROWS_rows > 30 ? 0.3 : 0.6
set multiplot
if (GPVAL_TERM ne 'dumb') { set lmargin 11 }
set autoscale xfix
set size 1, 0.62
set origin 0, 0.38
Y_TEXT = with_unit(SIDEWAYS || BY_TIME ? 'From the line of sight' : 'Path', CURVE_unit[2])
set title titled(TITLE, Y_TEXT)
set ylabel beside(Y_TEXT)
set key at graph 1, graph 1 right bottom horizontal
if (!SIDEWAYS && !BY_TIME) { unset key }
shown = '2' . (SIDEWAYS ? ' 3' : '') . (BY_TIME ? ' 5' : '')
plot for [i = 1:words(shown)] CURVE using (x($1)):(offset(column(word(shown, i) + 0))) \
        with lines linestyle i title CURVE_heading[word(shown, i) + 0], \
    for [i = 1:words(shown)] ROWS using (x($1)):(offset(column(word(shown, i) + 0))) \
        with points linestyle i pointsize MARK notitle

set size 1, 0.38
set origin 0, 0
stats CURVE using ($4 / CURVE_size[4]) name 'SPEED' nooutput
set ytics round_step((SPEED_max - SPEED_min) / 2.5 + SPEED_max / 200 + 1e-3)
set title titled('', with_unit('Speed', CURVE_unit[4]))
unset key
set xlabel with_unit(CURVE_heading[1], CURVE_unit[1])
set ylabel beside(with_unit('Speed', CURVE_unit[4]))
plot CURVE using (x($1)):($4 / CURVE_size[4]) with lines linestyle 1, \
    ROWS using (x($1)):($4 / CURVE_size[4]) with points linestyle 1 pointsize MARK
unset multiplot
