"""What an edit of the rules gains and loses in a corpus."""
