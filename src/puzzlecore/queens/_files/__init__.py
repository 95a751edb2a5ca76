"""What a file's rows mean as boards and puzzles."""
