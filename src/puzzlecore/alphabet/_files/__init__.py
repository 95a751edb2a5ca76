"""What a file's text and rows mean as words."""
