"""A file for each kind of table. `contract.py` says what each gives, and `../registry.py` lists them."""
