"""Scripts for maintainers. Not part of the installed package."""
