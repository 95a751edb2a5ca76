from puzzlecore.alphabet._proof.search32 import Search as Search
