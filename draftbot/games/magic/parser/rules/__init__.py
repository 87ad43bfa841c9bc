"""The grammar. Importing a module registers its rules; of two equal matches, the earlier wins."""
