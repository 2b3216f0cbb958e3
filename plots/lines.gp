# DATA's first column against each of the others.
# Variables: TITLE, X_LABEL, Y_LABEL (empty for the heading), LOG_X, LOG_Y, POINTS.

set title TITLE
set xlabel with_unit(X_LABEL eq '' ? DATA_heading[1] : X_LABEL, DATA_unit[1])
set ylabel with_unit(Y_LABEL eq '' ? DATA_heading[2] : Y_LABEL, DATA_unit[2])
if (LOG_X) { set logscale x }
if (LOG_Y) { set logscale y }
if (DATA_columns == 2) { unset key }

on_axis(value, logarithmic) = !logarithmic ? value : value == 0 ? NaN : abs(value)
shown(value, i, logarithmic) = on_axis((value - DATA_zero[i]) / DATA_size[i], logarithmic)

if (POINTS || DATA_rows == 1) { set style data linespoints } else { set style data lines }
plot for [i = 2:DATA_columns] DATA \
    using (shown($1, 1, LOG_X)):(shown(column(i), 2, LOG_Y)) \
    linestyle (i - 2) % 35 + 1 title DATA_heading[i]
