# Runs before every script, once the terminal and the script's variables are set.
# TEXT_ONLY is 1 when drawing in the terminal, and IMPERIAL with --units imperial. PLOT_WIDTH and
# PLOT_HEIGHT are in points. PLOT_TITLE exists if the user gave one.

set datafile separator comma
set datafile missing NaN
set key autotitle columnhead

# The Okabe-Ito colours, which colour-blind readers can tell apart, without the yellow.
BLUE = '#0072B2'; VERMILION = '#D55E00'; GREEN = '#009E73'; PURPLE = '#CC79A7'
ORANGE = '#E69F00'; SKY = '#56B4E9'; BLACK = '#000000'; GREY = '#707070'; PALE = '#DDE6ED'
array COLOURS[7] = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, BLACK]
array MARKS[6] = [7, 5, 9, 13, 11, 15]

# Series i is `linestyle i`. Dashes and marks differ too, for print in grey.
do for [i = 1:35] {
    set style line i linetype i linecolor rgb COLOURS[(i - 1) % 7 + 1] linewidth 2 \
        dashtype 1 + (i - 1) % 5 pointtype MARKS[(i - 1) % 6 + 1] pointsize 0.6
}

# Where two curves are meant to coincide, the first is this wide and the second this narrow.
UNDER = 3.6; OVER = 1.5
# The width of the i-th of several curves, any of which may coincide. Many must all be thin.
nested(i, count) = count == 1 || count > 8 ? 2 : UNDER + (OVER - UNDER) * (i - 1.0) / (count - 1)

set border 3 linecolor rgb '#404040'
set tics nomirror out scale 0.6 textcolor rgb BLACK
set format '%g'
if (!TEXT_ONLY) {
    set grid back linetype 1 linecolor rgb '#E4E4E4' linewidth 0.7
}
set key below Left reverse samplen 3 width 1 height 1

with_unit(label, unit) = unit eq '' ? label : label . ' (' . unit . ')'

# The greatest step of 1, 2 or 5 times a power of ten that is at most `most`.
ten_below(most) = 10.0 ** floor(log10(most))
round_step(most) = ten_below(most) * (most >= 5 * ten_below(most) ? 5 : most >= 2 * ten_below(most) ? 2 : 1)

# A script's one main title goes through titled(), and a panel's does not, unless it is empty.
# The terminal has no room for a label beside the y axis, so the title carries it.
if (exists('PLOT_TITLE')) { set title PLOT_TITLE }
chosen(title) = title ne '' && exists('PLOT_TITLE') ? PLOT_TITLE : title
titled(title, y_label) = !TEXT_ONLY || y_label eq '' ? chosen(title) : \
    chosen(title) eq '' ? y_label : chosen(title) . ': ' . y_label
beside(y_label) = TEXT_ONLY ? '' : y_label

# Evaluating OPEN_MARKS lets a series that lies under another still show.
array OPEN[7] = [6, 4, 8, 2, 10, 12, 1]
OPEN_MARKS = 'set for [i = 1:35] style line i pointsize 0.95 ' . \
    'pointtype OPEN[(i - 1 + (i - 1) / 7 * 2) % 7 + 1]'

# Evaluating POWERS_OF_TEN lets tics show exponents. Titles, labels and keys stay plain text.
POWERS_OF_TEN = 'set termoption enhanced; set title noenhanced; set key noenhanced; ' . \
    'set xlabel noenhanced; set ylabel noenhanced'
log_format(least, most) = TEXT_ONLY || (least >= 1e-3 && most <= 1e4) ? '%g' : '10^{%T}'
