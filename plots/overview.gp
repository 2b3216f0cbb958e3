# A line for each validation case in DATA: its worst difference as a share of its tolerance.

LEAST = 0.01; MOST = 100
set xlabel 'Worst difference / tolerance'
set logscale x
set xrange [LEAST / 1.3:MOST * 1.3]
set yrange [DATA_rows - 0.3:-0.7]
set ytics scale 0 font ',9'
set lmargin at screen 0.3
set key above maxrows 1 samplen 1 width -4 height 0.3
if (!TEXT_ONLY) {
    set object rectangle from graph 0, 0 to first 1, graph 1 behind \
        fillcolor rgb PALE fillstyle solid 0.6 noborder
}
set arrow from first 1, graph 0 to first 1, graph 1 nohead linecolor rgb GREY

share(value) = value != value || value > MOST ? MOST : value < LEAST ? LEAST : value
if_status(wanted) = strcol('status') eq wanted ? share(column('share_of_allowed')) : 1 / 0

set datafile missing 'none'
plot DATA using (LEAST / 2):0:ytic(1) with dots notitle, \
     DATA using (if_status('pass')):0 with points linestyle 1 title 'pass', \
     DATA using (if_status('known')):0 with points linestyle 5 pointtype 9 pointsize 0.8 \
         title 'known disagreement', \
     DATA using (if_status('fail')):0 with points linestyle 2 pointtype 2 pointsize 0.9 title 'fail'
