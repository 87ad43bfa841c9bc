"""What every layer uses: errors, notices, progress, intervals, array types, JSON and files."""
