"""Jobs on transcripts."""
