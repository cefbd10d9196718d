"""Faults that the user can mend. Each message gives the cause and the remedy, in one line."""


class LithoscopeError(Exception):
    """A fault in the input. Its message gives the cause and the remedy, and is shown as it is."""


class BadFile(LithoscopeError):
    """A file cannot be read or written."""


class MissingCurve(LithoscopeError):
    """A well lacks what a model needs."""


class LithoscopeWarning(UserWarning):
    """Something was assumed or left out, and the user should know."""


class StaleScores(LithoscopeWarning):
    """A run's scores were read, though its wells have changed since."""
