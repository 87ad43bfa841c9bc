"""Atomic storage, and reading text, tables and archives."""
