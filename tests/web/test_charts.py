from api.web.charts import BOTTOM, LEFT, RIGHT, TOP, Bar, Series, bar_chart, line_chart


def test_a_line_steps_and_breaks_where_there_is_no_value():
    chart = line_chart([1, 2, 3, 4, 5], [Series("XP", [0, 4, None, 2, 2]), Series("Hidden", [None] * 5)])
    [line] = chart.lines
    assert line.path == f"M{LEFT}.0 {BOTTOM}.0H103.0V{TOP}.0H172.0M241.0 68.0H{RIGHT}"
    assert (line.first, line.last, line.lowest, line.highest) == (0, 2, 0, 4)


def test_bars_stand_on_zero_and_fit_under_a_round_top():
    chart = bar_chart([Bar("1", 30, expected=37), Bar("2", 0)])
    assert [tick.label for tick in chart.up] == ["0", "10", "20", "30", "40"]
    assert [(each.top, each.height) for each in chart.columns] == [(39, 87), (BOTTOM, 0)]
