from puzzlecore.alphabet._proof32 import Search as Search
