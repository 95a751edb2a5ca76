from puzzlecore._ordering.proof.search32 import Search as Search
