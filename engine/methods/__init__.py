"""The estimators, which see arrays and know nothing of wells or files."""
