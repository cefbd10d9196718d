"""Learning to predict a curve, or a measurement on core plugs, from logs."""
