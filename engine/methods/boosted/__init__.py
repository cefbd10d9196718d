"""The boosted method: its estimator, and the committee that it leaves once it is fitted."""
