from dataclasses import replace

import pytest
from well_changes import with_columns

from lithoscope.engine import Recipe, open_wells, train
from lithoscope.engine.evaluation.review import classify_and_review, review_table
from lithoscope.engine.logs.roles.values import with_role
from lithoscope.engine.wells.zones import with_tops


@pytest.fixture(scope="module")
def model(panoma):
    return train(panoma, Recipe(inputs=("GR", "PHI", "N-D", "PE", "Rta")))


@pytest.fixture(scope="module")
def stuart(panoma):
    return next(well for well in panoma if well.name == "STUART")


def review_of(model, well):
    return classify_and_review(model, well)[1]


def altered(well, curve, change):
    columns = {**well.samples.columns, curve: change(well.values(curve))}
    return replace(with_columns(well, **columns), name=f"altered {curve}")


def test_a_sound_well_is_not_flagged(model, stuart):
    review = review_of(model, stuart)
    assert (review.outcome, review.reasons) == ("ok", ())
    assert review.unfamiliar < 0.03


def test_reviewing_gives_the_same_facies_as_classifying(model, stuart):
    log, review = classify_and_review(model, stuart)
    assert (log.probabilities == model.classify(stuart).probabilities).all()
    assert 0.4 < review.expected_low < review.expected < review.expected_high < 0.8


def test_a_wrong_unit_is_flagged_sample_by_sample(model, stuart):
    review = review_of(model, altered(stuart, "ILD", lambda ohms: 1000 / ohms))
    assert review.outcome == "needs a look" and review.unfamiliar > 0.9


def test_a_shifted_gamma_ray_is_named(model, stuart):
    review = review_of(model, altered(stuart, "GR", lambda gamma: gamma + 30))
    assert "GR reads higher than in the training wells" in review.reasons


def test_a_well_from_another_basin_ranks_above_the_fields_own(model, panoma, data):
    (stranger,) = open_wells(data / "north-sea" / "las" / "31_2-9.las")
    table = review_table(review_of(model, well) for well in [*panoma, stranger])
    assert list(table.to_numpy(object)[0][:2]) == ["31/2-9", "needs a look"]
    assert table.to_numpy(object)[0][table.columns.get_loc("Unlike training %")] > 30


def test_missing_inputs_and_odd_zones_are_reasons(run, field):
    well = next(well for well in field if "PE" in well.roles)
    assert review_of(run.model, with_role(well, "PE", None)).missing == ("PE",)
    assert "it has no Rta" in review_of(run.model, with_role(well, "RT", None)).reasons
    misspelt = with_tops(
        well, [top._replace(name="Bee") if n == 2 else top for n, top in enumerate(well.tops)]
    )
    assert any(reason.startswith("Bee is not a zone") for reason in review_of(run.model, misspelt).reasons)
    assert any(
        reason.startswith("no top ends")
        for reason in review_of(run.model, with_tops(well, well.tops[:-1])).reasons
    )
