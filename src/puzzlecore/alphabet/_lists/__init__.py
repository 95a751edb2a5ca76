"""What a word is: spelling, sifting, weights and chains."""
