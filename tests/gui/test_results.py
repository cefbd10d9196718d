from well_changes import with_columns

from lithoscope.engine import Recipe, classify_wells, evaluate
from lithoscope.engine.logs.processing.editing import edit_log


def test_the_menu_deletes_the_run_under_the_pointer(classified, application, run, field, scheme):
    other = evaluate(field[:3], Recipe("bayes"), scheme).with_name("fewer")
    classified.workspace.edit("", classified.workspace.project.with_runs([other]))
    classified.workspace.use_run(other.key)
    results = classified.pane("Scores")
    assert (
        results.runs.model().index(0, 0).data() == "bayes†" and "Not comparable" in results.validation.text()
    )
    results.runs.customContextMenuRequested.emit(
        results.runs.visualRect(results.runs.model().index(0, 0)).center()
    )
    menu = application.activePopupWidget()
    menu.actions()[-1].trigger()
    menu.close()
    assert list(classified.workspace.project.runs) == [other.key]


def test_a_blind_well_has_a_score_and_a_pivot_table(classified, field, scheme):
    run, workspace = evaluate(field[1:4], Recipe("bayes"), scheme), classified.workspace
    results = classify_wells(run.model, field[:2])
    workspace.edit("", workspace.project.with_runs([run]).with_results(run.key, results))
    workspace.use_run(run.key)
    pane = classified.pane("Against core")
    assert pane.table.table["Scored"].tolist() == ["blind", "held out", "in training"]
    assert pane.pivot_caption.text().startswith(f"{field[0].name}, blind")
    classified.click_cell(pane.pivot, 0, 1)
    assert len(workspace.highlight[field[0].key]) == pane.pivot.table.iloc[0, 1] > 0


def test_review_shows_why_and_offers_the_correction(classified, field):
    well, workspace = field[9], classified.workspace
    workspace.edit_wells("", [with_columns(well, **{**well.samples.columns, "GR": well.values("GR") / 2})])
    classified.command("Classify all wells")
    review = classified.pane("Review")
    review.only_doubtful.setChecked(True)
    classified.settle()
    table, why = review.table, len(review.table.table.columns) - 1
    assert "GR may be miscalibrated" in table.table.set_index("Well").loc[well.name, "Why"]
    assert table.columnWidth(why) > 400 and not table.horizontalScrollBar().isVisible()
    assert review.correct.isVisible() and "GR gain " in review.correct.text()
    classified.click(review.correct)
    assert workspace.project.result(workspace.run.key, well.key).review.correction is None
    assert workspace.well.log_edits[0].gain > 1.5 and not review.correct.isVisible()
    workspace.history.undo()
    assert not workspace.well.log_edits


def test_why_explains_a_clicked_depth_and_goes_to_similar_core(classified, run, field):
    well, workspace, why = field[9], classified.workspace, classified.beside_logs("Why")
    workspace.pick_depth(well.key, well.depth[60])
    classified.settle()
    assert why.verdict.text().startswith(run.model.scheme[int(run.model.classify(well).codes[60])].name)
    assert set(why.drivers.table["Input"]) == set(run.model.recipe.inputs) - set(
        run.model.missing_inputs(well)
    )
    interval = why.explanation.similar[1]
    classified.click_cell(why.similar, 1, 0)
    assert workspace.picked == (interval.well_key, interval.depth) and workspace.well.key == interval.well_key
    assert why.explanation.well == well.name
    classified.click(why.back)
    assert workspace.picked == (well.key, well.depth[60])


def test_a_stale_run_says_so_even_when_another_is_in_use(classified, run, field, scheme):
    workspace, scores = classified.workspace, classified.pane("Scores")
    assert not scores.validation.styleSheet()
    workspace.edit_wells("", [edit_log(classified.well(field[0].name), "GR", "gain", offset=30)])
    classified.settle()
    assert "stale" in scores.validation.text() and scores.validation.styleSheet()
    fresh = evaluate(workspace.wells[:3], Recipe("bayes"), scheme).with_name("fresh")
    workspace.add_runs("", [fresh], fresh)
    classified.settle()
    assert "stale" not in scores.validation.text()
    assert ["stale" in scores.runs.model().index(at, 0).data() for at in (0, 1)] == [True, False]
