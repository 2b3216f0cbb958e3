# DATA's first column against each of the others.
# Variables: TITLE, X_LABEL, Y_LABEL (empty for the heading), LOG_X, LOG_Y, POINTS, NAMED_AT_ENDS,
# and LEVEL (a limit to draw across, or 0). If SPARSE_MARKS exists, a few points of each are marked.

SERIES = DATA_columns - 1
LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'
on_axis(value, logarithmic) = !logarithmic ? value : value == 0 ? NaN : abs(value)
shown(value, i, logarithmic) = on_axis((value - DATA_zero[i]) / DATA_size[i], logarithmic)
x(value) = shown(value, 1, LOG_X)
y(value) = shown(value, 2, LOG_Y)

Y_TEXT = with_unit(Y_LABEL eq '' ? DATA_heading[2] : Y_LABEL, DATA_unit[2])
set title titled(TITLE, Y_TEXT)
set xlabel with_unit(X_LABEL eq '' ? DATA_heading[1] : X_LABEL, DATA_unit[1])
set ylabel beside(Y_TEXT)
if (SERIES == 1 && LEVEL == 0) { unset key }

# One pass finds the extent of the data, and where each series ends.
array END_X[SERIES]
array END_Y[SERIES]
do for [i = 1:SERIES] { END_X[i] = NaN; END_Y[i] = NaN }
LEFT = 1e300; RIGHT = -1e300; LOW = 1e300; HIGH = -1e300
note(i, u, v) = u != u || v != v ? 0 : (END_X[i] = u, END_Y[i] = v, \
    LEFT = u < LEFT ? u : LEFT, RIGHT = u > RIGHT ? u : RIGHT, \
    LOW = v < LOW ? v : LOW, HIGH = v > HIGH ? v : HIGH, 0)
if ((LOG_X || LOG_Y || NAMED_AT_ENDS) && DATA_rows > 0) {
    set datafile missing 'none'
    stats DATA using (sum [i = 1:SERIES] note(i, x($1), y(column(i + 1)))) nooutput
    set datafile missing NaN
    if (!TEXT_ONLY) { evaluate POWERS_OF_TEN }
}
# A log axis has no place for data that are all zero.
if (LEFT > RIGHT) { LOG_X = 0; LOG_Y = 0 }
if (LOG_X) {
    set logscale x
    set format x log_format(LEFT, RIGHT)
    if (RIGHT > 100 * LEFT) { set xrange [LEFT / 1.3:RIGHT * 1.3] }
}
if (LOG_Y) {
    set logscale y
    set format y log_format(LOW, HIGH)
} else {
    if (!TEXT_ONLY) { set xzeroaxis linetype 1 linecolor rgb GREY linewidth 0.7 }
}

# Too many series for a key: the names stand in the order of the ends, each with a leader.
if (NAMED_AT_ENDS && RIGHT > LEFT) {
    unset key
    set autoscale xfixmax
    set rmargin at screen (TEXT_ONLY ? 0.68 : 0.69)
    end_of(i) = END_Y[i] == END_Y[i] ? END_Y[i] : 1e300
    rank(i) = sum [k = 1:SERIES] (end_of(k) < end_of(i) || (end_of(k) == end_of(i) && k > i))
    do for [i = 1:SERIES] {
        place = (rank(i) + 0.5) / SERIES
        name = (TEXT_ONLY ? LETTERS[i:i] . ' ' : '') . DATA_heading[i + 1]
        set label name at graph (TEXT_ONLY ? 1.03 : 1.11), graph place noenhanced
        if (!TEXT_ONLY && END_Y[i] == END_Y[i]) {
            set arrow from first END_X[i], END_Y[i] to graph 1.1, graph place nohead \
                linestyle (i - 1) % 35 + 1 linewidth 0.8 dashtype solid
        }
    }
}

evaluate OPEN_MARKS
if (POINTS || DATA_rows == 1) { set style data linespoints } else { set style data lines }
# The marks fall at other rows in each series, so that curves that coincide all show.
if (exists('SPARSE_MARKS') && !TEXT_ONLY && SERIES > 1) {
    set style data linespoints
    set for [i = 1:35] style line i pointinterval DATA_rows / 7 + 2 * i
}
LETTERED = TEXT_ONLY && NAMED_AT_ENDS
plot for [i = 1:(LETTERED ? 0 : SERIES)] DATA using (x($1)):(y(column(i + 1))) \
        linestyle (i - 1) % 35 + 1 linewidth nested(i, SERIES) title DATA_heading[i + 1], \
    for [i = 1:(LETTERED ? SERIES : 0)] DATA using (x($1)):(y(column(i + 1))) \
        with points pointtype LETTERS[i:i] notitle, \
    for [i = 1:(LEVEL != 0)] (LEVEL != 0 ? y(LEVEL) : NaN) with lines linetype -1 linecolor rgb GREY linewidth 1.2 \
        title (LEVEL != 0 ? sprintf('Limit: %.3g %s', y(LEVEL), DATA_unit[2]) : '')
