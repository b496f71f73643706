"""What every job runs on: pieces, resumable steps, workers, progress and publishing."""
