"""Methods that predict a curve. Each method is one file; the others hold what its fits are made of."""
