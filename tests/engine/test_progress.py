import pytest

from lithoscope.engine.base.progress import checkpoint, steps, watching
from lithoscope.engine.base.threads import in_threads


def test_nested_steps_share_the_bar_and_each_stage_starts_afresh():
    seen = []
    with watching(lambda *position: seen.append(position)):
        for _ in steps("ab", "Reading"):
            for _ in steps("xy"):
                pass
        for _ in steps("a", "Training"):
            checkpoint(0.1)
    assert list(dict.fromkeys(seen)) == [(n / 4, "Reading") for n in range(4)] + [
        (0, "Training"),
        (0.1, "Training"),
    ]


def test_threads_keep_the_order_and_pass_an_error_on():
    assert in_threads(lambda n: 12 // n, [1, 2, 3, 4]) == [12, 6, 4, 3]
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda n: 12 // n, [1, 0, 3])
