from byname.scoring.reading.dossiers import Dossier, Period
from byname.tools.output.dossier import dossier_page, print_dossier


def test_the_timeline_ends_with_its_last_day(capsys):
    weeks = [Period("2012-02-20", 2, 1, False), Period("2012-02-27", 1, 0, False)]
    found = Dossier("Mara Quill", "", "", [], [], [], period_days=7, timeline=weeks)
    print_dossier(found)
    assert "2012-02-20 █▄ 2012-03-04\n" in capsys.readouterr().out
    assert "<span>2012-02-20</span><span>2012-03-04</span>" in dossier_page(found)
