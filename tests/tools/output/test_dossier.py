import re

from byname.scoring.reading.dossiers import Dossier, Period
from byname.tools.output.dossier import dossier_page, dossier_values, page_templates, print_dossier


def test_the_timeline_ends_with_its_last_day(capsys):
    weeks = [Period("2012-02-20", 2, 1, False), Period("2012-02-27", 1, 0, False)]
    found = Dossier("Mara Quill", "", "", [], [], [], period_days=7, timeline=weeks)
    print_dossier(found)
    assert "2012-02-20 █▄ 2012-03-04\n" in capsys.readouterr().out
    assert "From 2012-02-20 to 2012-03-04" in dossier_page(found)


def test_the_axis_is_dated_and_a_bar_can_be_a_link():
    days = [Period("2011-12-31", 2, 1, False), Period("2012-01-01", 1, 0, False), Period("2012-01-02", 1, 0, False)]
    values = dossier_values(Dossier("Mara Quill", "", "", [], [], [], timeline=days))
    body = page_templates().get_template("dossier-body.html.jinja")
    assert re.findall(r">([\d-]+)</text>", body.render(values)) == ["12-31", "2011", "01-01", "2012", "01-02"]
    assert "<a " not in body.render(values)
    assert re.findall(r'<a href="(.*?)"', body.render(values, bar_links={"2012-01-01": "/day"})) == ["/day"]
