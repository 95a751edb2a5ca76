from puzzlecore._ordering.proof.insertion.search.search32 import TreeSearch as TreeSearch
