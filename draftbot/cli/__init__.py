"""The command line. It parses, calls and prints; each command imports its work when it runs."""
