"""Pick logs and game logs: one reader a format, one Parquet table, then arrays for the models."""
