"""Magic's pilots. They read what cards do, and never a name, rarity or rating."""
