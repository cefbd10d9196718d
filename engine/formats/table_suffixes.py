"""How the names of tables end. It imports nothing, so that the window can use it at once."""

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".tab", ".dat", ".prn", ".asc", ".xlsx", ".xlsm", ".xls"),
    *(".dev", ".tops", ".rmswell", ".w"),
)
UNREAD_SUFFIXES = (".xlsb", ".ods", ".numbers")
"""Of spreadsheets that must first be saved in another format."""

TABLE_PATTERNS = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
"""For a file dialog."""
