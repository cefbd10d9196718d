"""The dialog that trains a model of a curve."""
