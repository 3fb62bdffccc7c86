"""Results as people read them: text, tables, pages and pictures."""
