"""Run jobs over text, apply their edits, and write what they found."""
