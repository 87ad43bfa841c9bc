"""Making a set usable: fetching, cubes, grades, statistics and ratings."""
