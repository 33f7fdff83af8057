import json

from api.web.charts import BOTTOM, LEFT, RIGHT, TOP, Bar, Reading, Series, bar_chart, line_chart


def test_a_line_steps_and_breaks_where_there_is_no_value():
    readings = [Reading(0, place, place, value) for place, value in enumerate([0, 4, None, 2], 1)]
    [line] = line_chart([Series("XP", readings), Series("Hidden", [Reading(0, 1, 1, None)])], range(0)).lines
    assert line.path == f"M{LEFT}.0 {BOTTOM}.0H103.0V{TOP}.0H172.0M241.0 68.0H{RIGHT}"
    assert [each.value for each in (line.first, line.last, line.lowest, line.highest)] == [0, 2, 0, 4]


def test_each_game_session_has_an_equal_stretch_however_many_entries_it_has():
    readings = [Reading(session, place, place, 1) for session, place in ((1, 2), (1, 3), (2, 50_001))]
    chart = line_chart([Series("XP", readings)], range(1, 3))
    assert [(x, entry) for x, _, entry in json.loads(chart.points)] == [(LEFT, 2), (103, 3), (172, 50_001)]
    assert chart.across == [(103, "1"), (241, "2")]


def test_a_long_campaigns_axis_has_room_for_its_numbers():
    chart = line_chart([Series("XP", [Reading(1, 2, 2, 1)])], range(1, 1201))
    assert [tick.label for tick in chart.across] == ["1", "201", "401", "601", "801", "1001"]


def test_bars_stand_on_zero_and_fit_under_a_round_top():
    chart = bar_chart([Bar("1", 30, expected=37), Bar("2", 0)])
    assert [tick.label for tick in chart.up] == ["0", "10", "20", "30", "40"]
    assert [(each.top, each.height) for each in chart.columns] == [(39, 87), (BOTTOM, 0)]
