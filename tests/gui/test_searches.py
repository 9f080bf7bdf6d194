from shotseek.engine.search.saved import load_searches


def rank(user, *names):
    user.control("1")
    user.mark(*names)
    user.press("Return")
    user.settle()


def names(user):
    user.settle()
    return [search.name for search in load_searches(user.stored)[0]]


def test_each_search_keeps_its_marks_settings_ranking_and_place(user):
    rank(user, "rise0.mp4", "rise1.mp4")
    user.press("Down", "Down", "F2")
    user.answer("<b>Rising</b>")
    first, place = user.session.results.ranking, user.player.span
    user.press("N")
    assert names(user) == ["<b>Rising</b>", "Search 2"]
    assert user.browser.page is user.browser.everything and not user.session.searches.query
    user.window.options.controls["method"].setCurrentText("Linear")
    rank(user, "sink0.mp4")

    user.control("PageUp")
    assert user.session.results.ranking is first and not user.session.results.lane.busy
    assert (user.player.span, user.window.options.controls["method"].currentText()) == (place, "Auto")
    user.control("Z")
    assert user.session.searches.current.name == "Search 2" and not user.session.searches.query
    user.control("Y")

    user.settle()
    user.session.open(user.session.library.api.folder)
    user.settle()
    assert (user.wanted, user.session.searches.settings.method) == (
        [user.span("sink0.mp4")],
        "linear",
    )


def test_a_name_in_use_is_refused_and_deleting_can_be_undone(user):
    rank(user, "rise0.mp4")
    user.control("D")
    user.settle()
    user.press("F2")
    user.answer("like RISE0")
    assert "already has" in user.window.notice.message.text()
    assert user.wanted == [user.span("rise0.mp4")]
    for left in (["Like rise0"], ["Search 2"]):
        user.window.commands["delete_search"].trigger()
        assert names(user) == left == [user.session.searches.current.name]
    assert not user.window.notice.isVisible() and not user.wanted
    user.control("Z")
    user.control("Z")
    assert names(user) == ["Like rise0", "Like rise0 2"]
    assert [len(each.marks()) for each in user.session.library.api.searches()] == [1, 1]


def test_a_search_names_itself_until_a_person_does(user):
    user.mark("rise0.mp4", "rise1.mp4")
    assert names(user) == ["Like rise0"]
    user.control("Z")
    user.control("Z")
    assert names(user) == ["Search 1"]
    user.press("F2")
    user.answer("Search 9")
    user.mark("sink0.mp4")
    assert names(user) == ["Search 9"]


def test_a_search_is_exported_and_imported_by_dialog(user, tmp_path):
    rank(user, "rise0.mp4")
    user.window.commands["export_search"].trigger()
    user.choose_file(tmp_path / "mine")
    user.settle()
    with user.slow_disk():  # or the library would seem to have the search already
        user.window.commands["clear_marks"].trigger()
        user.window.commands["import_search"].trigger()
        user.choose_file(tmp_path / "mine.shotseek-search")
    assert names(user) == ["Search 1", "Like rise0"] and user.listed()[0] == "rise0"


def test_work_on_the_library_sees_marks_that_are_still_being_saved(user, tmp_path):
    wanted, on_opening = [user.span("rise0.mp4")], []
    user.session.library.opened.connect(lambda: on_opening.append(user.wanted))
    with user.slow_disk():
        user.mark("rise0.mp4")
        user.window.commands["export_marks"].trigger()
        user.choose_file(tmp_path / "marks.csv")
        user.session.open(user.session.library.api.folder)
    assert on_opening == [wanted]
    assert "rise0.mp4" in (tmp_path / "marks.csv").read_text()

    (tmp_path / "other.csv").write_text("shot,mark\nsink0.mp4,no\n")
    with user.slow_disk():
        user.control("1")
        user.mark("sink0.mp4")
        user.window.commands["import_marks"].trigger()
        user.choose_file(tmp_path / "other.csv")
    assert (user.wanted, user.unwanted) == (wanted, [user.span("sink0.mp4")])
