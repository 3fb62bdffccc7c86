"""The public questions: each chooses a search, hands it to an engine and checks the answer."""
