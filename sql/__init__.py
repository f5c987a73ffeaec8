"""SQL templates, macros, migrations and reference tables."""
